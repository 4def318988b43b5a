package dev.freshet.storage.s3;

import static java.net.HttpURLConnection.HTTP_PRECON_FAILED;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Keys;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Gatherers;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// A store under a prefix of an S3-compatible bucket. The server must honour `If-None-Match: *`.
public final class S3Store implements BlobStore {
  private static final int DELETES_AT_ONCE = 8;
  private final Bucket bucket;

  /// Does not connect yet.
  public S3Store(S3Options options) {
    this(options, S3Clients.Patience.DEFAULT);
  }

  S3Store(S3Options options, S3Clients.Patience patience) {
    bucket = Bucket.open(options, patience, Keys::check);
  }

  @Override
  public BlobOutput create(String key) {
    return new Upload(bucket, key);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    Map<String, String> mark = Bucket.newMark();
    PutObjectRequest request =
        PutObjectRequest.builder()
            .bucket(bucket.name())
            .key(bucket.path(key))
            .metadata(mark)
            .ifNoneMatch("*")
            .build();
    try {
      bucket.client().putObject(request, RequestBody.fromBytes(content));
      return true;
    } catch (SdkException e) {
      if (e instanceof S3Exception refusal && refusal.statusCode() == HTTP_PRECON_FAILED) {
        return bucket.bears(key, mark);
      }
      throw bucket.failure("create", key, e);
    }
  }

  /// Only the server's word that the key is absent counts. Any other 404, such as a proxy's, would
  /// pass for the end of a log.
  @Override
  public Optional<byte[]> read(String key) {
    try {
      return Optional.of(bucket.client().getObjectAsBytes(get(key).build()).asByteArrayUnsafe());
    } catch (NoSuchKeyException _) {
      return Optional.empty();
    } catch (SdkException e) {
      throw bucket.failure("read", key, e);
    }
  }

  @Override
  public Blob open(String key) {
    return new Ranges(key, bucket.head(key).contentLength());
  }

  @Override
  public List<String> list(String prefix) {
    String root = bucket.options().prefix();
    return bucket.call(
        "list",
        prefix,
        s3 ->
            s3
                .listObjectsV2Paginator(list -> list.bucket(bucket.name()).prefix(root + prefix))
                .contents()
                .stream()
                .map(object -> object.key().substring(root.length()))
                .filter(Keys::isValid)
                .sorted()
                .toList());
  }

  @Override
  public List<String> folders(String prefix) {
    String root = bucket.options().prefix();
    return bucket.call(
        "list",
        prefix,
        s3 ->
            s3
                .listObjectsV2Paginator(
                    list -> list.bucket(bucket.name()).prefix(root + prefix).delimiter("/"))
                .commonPrefixes()
                .stream()
                .map(folder -> folder.prefix().substring(root.length()))
                .filter(folder -> Keys.isValid(folder.substring(0, folder.length() - 1)))
                .sorted()
                .toList());
  }

  @Override
  public void delete(String key) {
    bucket.cleanUp(
        "delete", key, s3 -> s3.deleteObject(at -> at.bucket(bucket.name()).key(bucket.path(key))));
  }

  @Override
  public void deleteAll(List<String> keys) {
    Function<String, String> deleted =
        key -> {
          delete(key);
          return key;
        };
    keys.stream().gather(Gatherers.mapConcurrent(DELETES_AT_ONCE, deleted)).forEach(_ -> {});
  }

  @Override
  public void close() {
    bucket.client().close();
  }

  @Override
  public String toString() {
    return bucket.options().url();
  }

  private GetObjectRequest.Builder get(String key) {
    return GetObjectRequest.builder().bucket(bucket.name()).key(bucket.path(key));
  }

  /// Runs within the SDK's attempt, so that a body cut short is retried like any other failure.
  private static byte[] receive(GetObjectResponse response, InputStream body, int length) {
    Long sent = response.contentLength();
    if (sent == null || sent != length) {
      throw NonRetryableException.create(
          "the server sent %s bytes for a range of %s".formatted(sent, length));
    }
    byte[] bytes = new byte[length];
    try {
      if (body.readNBytes(bytes, 0, length) < length) {
        throw RetryableException.create("the body was cut short");
      }
      return bytes;
    } catch (IOException e) {
      throw RetryableException.create("the body was cut short: " + e.getMessage(), e);
    }
  }

  private final class Ranges implements Blob {
    private final String key;
    private final long size;

    Ranges(String key, long size) {
      this.key = key;
      this.size = size;
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public MemorySegment read(long offset, long length) {
      Objects.checkFromIndexSize(offset, length, size);
      // HTTP cannot ask for an empty range.
      byte[] bytes = length == 0 ? new byte[0] : fetch(offset, Math.toIntExact(length));
      return MemorySegment.ofArray(bytes).asReadOnly();
    }

    private byte[] fetch(long offset, int length) {
      GetObjectRequest request =
          get(key).range("bytes=" + offset + "-" + (offset + length - 1)).build();
      return bucket.call(
          "read",
          key,
          s3 -> s3.getObject(request, (response, body) -> receive(response, body, length)));
    }
  }
}
