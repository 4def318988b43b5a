package dev.freshet.server;

import dev.freshet.storage.location.Address;
import dev.freshet.storage.location.Locations;
import dev.freshet.storage.s3.S3Volume;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where loads may read and exports may write, and how buckets are reached.
///
/// @param endpoint serves `gs://` as well as `s3://`
public record LocationOptions(
    List<Address> allowed,
    @Nullable URI endpoint,
    @Nullable String region,
    @Nullable Boolean pathStyle) {
  public static final LocationOptions NONE = new LocationOptions(List.of(), null, null, null);

  Locations open(StoreOptions store) {
    List<Address> reserved =
        switch (store) {
          case StoreOptions.Directory directory -> List.of(Address.of(directory.path()));
          case StoreOptions.Bucket bucket ->
              List.of(
                  Address.of(bucket.cacheFolder()),
                  new Address("s3", bucket.s3().bucket(), bucket.s3().prefix()));
        };
    return new Locations(
        allowed, reserved, bucket -> S3Volume.of(bucket, endpoint, region, pathStyle));
  }
}
