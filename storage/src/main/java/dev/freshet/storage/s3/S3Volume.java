package dev.freshet.storage.s3;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.location.Volume;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;

/// A bucket of users' files, whose keys are not bound by the store's rule.
public final class S3Volume implements Volume {
  private static final URI CLOUD_STORAGE = URI.create("https://storage.googleapis.com");

  private final Bucket bucket;

  /// Does not connect yet.
  public S3Volume(S3Options options) {
    bucket = Bucket.open(options, S3Clients.Patience.DEFAULT, UnaryOperator.identity());
  }

  /// The bucket of an address. An endpoint serves `gs://` as well as `s3://`.
  public static S3Volume of(
      Address address,
      @Nullable URI endpoint,
      @Nullable String region,
      @Nullable Boolean pathStyle) {
    URI server =
        endpoint == null && address.scheme().equals("gs") && !S3Options.hasEndpointVariable()
            ? CLOUD_STORAGE
            : endpoint;
    return new S3Volume(new S3Options(address.bucket(), "", server, region, pathStyle));
  }

  @Override
  public List<String> list(String prefix, Predicate<String> wanted, int limit) {
    return bucket.call(
        "list",
        prefix,
        s3 ->
            s3
                .listObjectsV2Paginator(list -> list.bucket(bucket.name()).prefix(prefix))
                .contents()
                .stream()
                .map(S3Object::key)
                .filter(wanted)
                .limit(limit)
                .toList());
  }

  /// One request, so that a file which is replaced meanwhile is not read half old and half new.
  @Override
  public Optional<InputStream> open(String path) {
    try {
      return Optional.of(bucket.client().getObject(get -> get.bucket(bucket.name()).key(path)));
    } catch (NoSuchKeyException _) {
      return Optional.empty();
    } catch (SdkException e) {
      throw bucket.failure("read", path, e);
    }
  }

  @Override
  public BlobOutput create(String path) {
    return new Upload(bucket, path);
  }

  @Override
  public void delete(String path) {
    bucket.call("delete", path, s3 -> s3.deleteObject(at -> at.bucket(bucket.name()).key(path)));
  }

  @Override
  public void close() {
    bucket.client().close();
  }
}
