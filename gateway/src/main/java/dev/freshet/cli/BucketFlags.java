package dev.freshet.cli;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.server.LocationOptions;
import dev.freshet.server.StoreOptions;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.s3.S3Options;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags that go with a bucket, as the store or as an allowed location.
final class BucketFlags {
  static final Pattern URL = Pattern.compile("(\\w\\w+):/.*");
  private static final long DEFAULT_CACHE_BYTES = 10L << 30;

  @Option(
      names = "--s3-endpoint",
      paramLabel = "URL",
      description = "An S3-compatible server. Default: AWS_ENDPOINT_URL, the profile's, or AWS.")
  @Nullable URI endpoint;

  @Option(
      names = "--s3-region",
      paramLabel = "REGION",
      description = "Default: AWS_REGION, the profile's, or us-east-1.")
  @Nullable String region;

  @Option(
      names = "--s3-path-style",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "true|false",
      description = "Name the bucket in the path, not the host. Default: true with an endpoint.")
  @Nullable Boolean pathStyle;

  @Option(
      names = "--cache-dir",
      paramLabel = "DIR",
      description = "Where to keep what is read from a bucket. Default: ~/.cache/freshet.")
  @Nullable Path cacheFolder;

  @Option(
      names = "--cache-size",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The most to keep there, or 0. Default: 10G.")
  @Nullable Long cacheBytes;

  /// The store in a directory or a bucket.
  StoreOptions store(String place) {
    Matcher url = URL.matcher(place);
    if (!url.matches()) {
      return new StoreOptions.Directory(Path.of(place));
    }
    if (!url.group(1).equalsIgnoreCase("s3")) {
      throw FreshetException.notImplemented(
          "a store at " + url.group(1) + "://. Give a directory or s3://bucket/prefix");
    }
    return new StoreOptions.Bucket(
        S3Options.of(place, endpoint, region, pathStyle),
        requireNonNullElse(cacheFolder, defaultCacheFolder()),
        requireNonNullElse(cacheBytes, DEFAULT_CACHE_BYTES));
  }

  LocationOptions locations(List<Address> allowed) {
    var _ = new S3Options("", "", endpoint, region, pathStyle); // It checks the flags at the start.
    return new LocationOptions(allowed, endpoint, region, pathStyle);
  }

  /// Someone who gives these flags and forgets `s3://` must not get a local directory.
  void requireNoStore(List<Address> locations) {
    boolean reaches =
        Stream.<@Nullable Object>of(endpoint, region, pathStyle).anyMatch(Objects::nonNull);
    if (cacheFolder != null
        || cacheBytes != null
        || (reaches && locations.stream().allMatch(Address::isFile))) {
      throw FreshetException.invalid(
          "The --s3 and --cache flags need a bucket: give --store s3://bucket/prefix");
    }
  }

  private static Path defaultCacheFolder() {
    String caches = requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
    return caches.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "freshet")
        : Path.of(caches, "freshet");
  }
}
