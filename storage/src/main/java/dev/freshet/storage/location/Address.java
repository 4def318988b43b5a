package dev.freshet.storage.location;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ValueText;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A file's URI, taken as it is written: no escape in it is decoded. It may have one `*`, which
/// stands for any characters, slashes too.
///
/// @param scheme `s3`, `gs` or `file`
/// @param bucket empty for a file
/// @param path from the top of the bucket or the file system, with no slash before it
public record Address(String scheme, String bucket, String path) {
  private static final String FILE = "file";
  private static final Pattern IN_BUCKET =
      Pattern.compile("(?s)((?i:s3|gs))://(\\w[\\w.-]*)(?:/(.*))?");
  private static final Pattern ON_DISK = Pattern.compile("(?s)(?i:file:(?://)?)?/(.*)");

  /// What a file system or a proxy would resolve to another path.
  private static final Pattern DETOUR = Pattern.compile("(^|/)\\.\\.?(/|$)|^/|//|[\\\\\\p{Cntrl}]");

  public static Address parse(String uri) {
    Matcher inBucket = IN_BUCKET.matcher(uri);
    Matcher onDisk = ON_DISK.matcher(uri);
    Address address;
    if (inBucket.matches()) {
      String path = Objects.requireNonNullElse(inBucket.group(3), "");
      address = new Address(inBucket.group(1).toLowerCase(Locale.ROOT), inBucket.group(2), path);
    } else if (onDisk.matches()) {
      address = new Address(FILE, "", onDisk.group(1));
    } else {
      throw invalid(uri, "write it as s3://bucket/path, gs://bucket/path or file:///path");
    }
    if (DETOUR.matcher(address.path).find()) {
      throw invalid(uri, "its path cannot have . or .. or //, a backslash or a control character");
    }
    if (address.path.indexOf('*') != address.path.lastIndexOf('*')) {
      throw invalid(uri, "it can have only one *");
    }
    return address;
  }

  public static Address of(Path file) {
    return new Address(FILE, "", file.toAbsolutePath().normalize().toString().substring(1));
  }

  private static FreshetException invalid(String uri, String cause) {
    return FreshetException.invalid("Invalid URI " + ValueText.excerpt(uri) + ": " + cause);
  }

  public boolean isFile() {
    return scheme.equals(FILE);
  }

  public boolean hasWildcard() {
    return path.indexOf('*') >= 0;
  }

  /// The path up to the wildcard, or all of it.
  String prefix() {
    return hasWildcard() ? path.substring(0, path.indexOf('*')) : path;
  }

  /// What the wildcard stands for in another path, if that path matches.
  public Optional<String> match(String other) {
    if (!hasWildcard()) {
      return other.equals(path) ? Optional.of("") : Optional.empty();
    }
    int start = path.indexOf('*');
    int end = other.length() - (path.length() - start - 1);
    return end >= start && other.startsWith(prefix()) && other.endsWith(path.substring(start + 1))
        ? Optional.of(other.substring(start, end))
        : Optional.empty();
  }

  public Address filledWith(String text) {
    return at(path.replace("*", text));
  }

  Address at(String otherPath) {
    return new Address(scheme, bucket, otherPath);
  }

  /// The path as a folder's: empty, or ending in a slash.
  String folder() {
    return path.isEmpty() || path.endsWith("/") ? path : path + "/";
  }

  boolean isPlain() {
    return !DETOUR.matcher(path).find();
  }

  @Override
  public String toString() {
    return scheme + "://" + bucket + "/" + path;
  }
}
