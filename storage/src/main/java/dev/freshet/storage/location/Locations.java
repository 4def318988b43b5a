package dev.freshet.storage.location;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/// Reads and writes files by URI, only under the locations that the operator has allowed and never
/// in the store.
public final class Locations implements AutoCloseable {
  /// The most files that one wildcard may match.
  private static final int MAX_FILES = 100_000;

  private final List<Address> allowed;
  private final List<Address> reserved;
  private final Function<Address, Volume> buckets;
  private final Volume disk;
  private final Map<String, Volume> opened = new ConcurrentHashMap<>();

  /// Locations that are folders, or prefixes in buckets.
  ///
  /// @param reserved the node's own places, which are left out even of an allowed location
  /// @param buckets opens the bucket of an address
  public Locations(
      List<Address> allowed, List<Address> reserved, Function<Address, Volume> buckets) {
    this.allowed = List.copyOf(allowed);
    this.reserved = reserved.stream().filter(place -> !place.isFile()).toList();
    this.buckets = buckets;
    disk = new Disk(folders(allowed), folders(reserved));
    for (Address location : allowed) {
      if (location.hasWildcard() || isReserved(location.at(location.folder()))) {
        throw FreshetException.invalid(
            "--allow-location takes a place outside the store, with no *, not " + location);
      }
    }
  }

  private static List<Path> folders(List<Address> places) {
    return places.stream()
        .filter(Address::isFile)
        .map(place -> Path.of("/" + place.path()))
        .toList();
  }

  /// Refuses an address that is not allowed, by its text alone.
  public void check(Address address) {
    boolean within =
        allowed.stream()
            .anyMatch(
                location ->
                    location.scheme().equals(address.scheme())
                        && location.bucket().equals(address.bucket())
                        && address.path().startsWith(location.folder()));
    if (!within || !address.isPlain() || isReserved(address)) {
      throw denied(address.toString());
    }
  }

  /// One endpoint serves `s3://` and `gs://`, so the scheme does not tell buckets apart.
  private boolean isReserved(Address address) {
    return reserved.stream()
        .anyMatch(
            place ->
                place.bucket().equalsIgnoreCase(address.bucket())
                    && address.path().startsWith(place.folder()));
  }

  static FreshetException denied(String uri) {
    return new FreshetException(
        Reason.ACCESS_DENIED,
        "Access Denied: "
            + uri
            + " is not under a location that this server allows. Its operator"
            + " allows one with --allow-location; the store is never part of it");
  }

  /// The files that match a pattern, in order.
  public List<Address> list(Address pattern) {
    Predicate<String> wanted =
        path ->
            pattern.match(path).isPresent() && !path.endsWith("/") && !isReserved(pattern.at(path));
    List<String> paths = volume(pattern).list(pattern.prefix(), wanted, MAX_FILES + 1);
    if (paths.size() > MAX_FILES) {
      throw FreshetException.invalid(pattern + " matches more than " + MAX_FILES + " files");
    }
    return paths.stream().sorted().map(pattern::at).toList();
  }

  public InputStream open(Address file) {
    return volume(file).open(file.path()).orElseThrow(() -> notFound(file));
  }

  public static FreshetException notFound(Address address) {
    return new FreshetException(Reason.NOT_FOUND, "Not found: URI " + address);
  }

  /// Starts a file, which takes the place of any other when it is finished.
  public BlobOutput create(Address file) {
    return volume(file).create(file.path());
  }

  public void delete(Address file) {
    volume(file).delete(file.path());
  }

  private Volume volume(Address address) {
    check(address);
    return address.isFile()
        ? disk
        : opened.computeIfAbsent(
            address.scheme() + "://" + address.bucket(), _ -> buckets.apply(address));
  }

  @Override
  public void close() {
    opened.values().forEach(Volume::close);
  }
}
