package dev.freshet.storage.s3;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.error.FreshetException;
import java.io.ByteArrayInputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/// An object being written, of which one part is in memory. One that fits a part is a single PUT.
final class Upload extends BlobOutput {
  static final int PART_BYTES = 8 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Upload.class);
  private static final int MAX_PARTS = 10_000;

  private final Bucket bucket;
  private final String key;
  private final String path;
  private final Map<String, String> mark = Bucket.newMark();
  private final List<CompletedPart> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int buffered;

  /// Set while the server holds an unfinished upload.
  private @Nullable String uploadId;

  Upload(Bucket bucket, String key) {
    this.bucket = bucket;
    this.key = key;
    this.path = bucket.path(key);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; ) {
      if (buffered == PART_BYTES) {
        sendPart();
      }
      int count = Math.min(length - done, PART_BYTES - buffered);
      if (buffered + count > buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.min(PART_BYTES, 2 * (buffered + count)));
      }
      System.arraycopy(bytes, offset + done, buffer, buffered, count);
      buffered += count;
      done += count;
    }
  }

  @Override
  public void finish() {
    if (uploadId == null) {
      bucket.call(
          "create", key, s3 -> s3.putObject(put -> put.bucket(bucket.name()).key(path), body()));
    } else {
      sendPart();
      complete();
      uploadId = null;
    }
  }

  /// The caller is already reporting a failure, which one more must not hide.
  @Override
  public void close() {
    String unfinished = uploadId;
    uploadId = null;
    if (unfinished != null) {
      try {
        bucket.cleanUp(
            "discard",
            key,
            s3 ->
                s3.abortMultipartUpload(
                    to -> to.bucket(bucket.name()).key(path).uploadId(unfinished)));
      } catch (UncheckedIOException e) {
        LOG.warn("{}", e.getMessage());
      }
    }
  }

  private void sendPart() {
    if (parts.size() == MAX_PARTS) {
      throw FreshetException.resourcesExceeded(
          "a file in a bucket holds at most %s MiB".formatted(MAX_PARTS * (PART_BYTES >> 20)));
    }
    if (uploadId == null) {
      uploadId = begin();
    }
    int number = parts.size() + 1;
    UploadPartRequest request =
        UploadPartRequest.builder()
            .bucket(bucket.name())
            .key(path)
            .uploadId(uploadId)
            .partNumber(number)
            .build();
    String tag = bucket.call("write", key, s3 -> s3.uploadPart(request, body())).eTag();
    parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
    buffered = 0;
  }

  private String begin() {
    return bucket
        .call(
            "create",
            key,
            s3 -> s3.createMultipartUpload(to -> to.bucket(bucket.name()).key(path).metadata(mark)))
        .uploadId();
  }

  private void complete() {
    CompleteMultipartUploadRequest request =
        CompleteMultipartUploadRequest.builder()
            .bucket(bucket.name())
            .key(path)
            .uploadId(uploadId)
            .multipartUpload(upload -> upload.parts(parts))
            .build();
    try {
      bucket.client().completeMultipartUpload(request);
    } catch (SdkException e) {
      boolean gone = e instanceof S3Exception refusal && refusal.statusCode() == HTTP_NOT_FOUND;
      if (!gone || !bucket.bears(key, mark)) {
        throw bucket.failure("create", key, e);
      }
    }
  }

  private RequestBody body() {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(buffer, 0, buffered), buffered, "application/octet-stream");
  }
}
