package dev.freshet.storage.s3;

import dev.freshet.storage.error.FreshetException;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Where a bucket is. What is null comes from the AWS variables and profiles.
///
/// @param prefix empty, or ending in a slash
/// @param pathStyle whether the bucket goes in a request's path, and not in its host name
public record S3Options(
    String bucket,
    String prefix,
    @Nullable URI endpoint,
    @Nullable String region,
    @Nullable Boolean pathStyle) {
  private static final Pattern URL =
      Pattern.compile("(?i:s3)://(\\w[\\w.-]*)((?:/(?!\\.\\.?(?:/|$))[^/]+)*)/?");
  private static final Pattern HTTP = Pattern.compile("https?", Pattern.CASE_INSENSITIVE);

  public S3Options {
    if (endpoint != null
        && (endpoint.getHost() == null
            || !HTTP.matcher(String.valueOf(endpoint.getScheme())).matches())) {
      throw FreshetException.invalid(
          "An S3 endpoint is a URL such as http://127.0.0.1:8333, not " + endpoint);
    }
    if (region != null && region.isBlank()) {
      throw FreshetException.invalid("The S3 region is empty");
    }
  }

  /// Reads `s3://bucket` or `s3://bucket/prefix`.
  public static S3Options of(
      String url, @Nullable URI endpoint, @Nullable String region, @Nullable Boolean pathStyle) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw FreshetException.invalid(
          "A store in a bucket is s3://bucket or s3://bucket/prefix, not " + url);
    }
    String prefix = (parts.group(2) + "/").substring(1);
    return new S3Options(parts.group(1), prefix, endpoint, region, pathStyle);
  }

  /// Whether the environment names an endpoint, which the SDK then uses.
  public static boolean hasEndpointVariable() {
    return Stream.of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
        .anyMatch(System.getenv()::containsKey);
  }

  public String url() {
    return "s3://" + bucket + "/" + prefix;
  }
}
