package dev.freshet.replicate.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.freshet.storage.error.FreshetException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A database's address and the way in. Its text has no password.
///
/// @param tls libpq's `sslmode`: `disable`, `prefer`, `require`, `verify-ca` or `verify-full`
/// @param rootCertificate a PEM file of the authorities to trust
public record Login(
    String scheme,
    String user,
    String host,
    int port,
    String database,
    String tls,
    @Nullable String rootCertificate,
    @Nullable String password) {
  private static final Map<String, Integer> PORTS =
      Map.of("postgres", 5432, "postgresql", 5432, "mysql", 3306, "mariadb", 3306);
  private static final List<String> TLS_MODES =
      List.of("disable", "prefer", "require", "verify-ca", "verify-full");

  /// Unlike `java.net.URI`, it takes a host with an underscore, as containers have.
  private static final Pattern URL =
      Pattern.compile(
          "(\\w+)://([^:@/]+)@([\\w.-]+|\\[[0-9a-fA-F:]+])(?::(\\d{1,5}))?/([^/?]+)(?:\\?(.*))?");

  public static boolean isDatabase(String source) {
    return PORTS.keySet().stream().anyMatch(scheme -> source.startsWith(scheme + "://"));
  }

  /// Its errors never repeat `url`, which may hold a password.
  public static Login parse(String url, @Nullable String password) {
    if (url.matches("(?is)\\w+://[^:@/]*:.*@.*|.*[?&]password=.*")) {
      throw FreshetException.invalid(
          "Other users can read a command line, so the address cannot have a password. Put it in"
              + " FRESHET_SOURCE_PASSWORD, or in a file that --password-file names");
    }
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw FreshetException.invalid(
          "Write the source as postgres://user@host:port/database or"
              + " mysql://user@host:port/database");
    }
    String tls = "prefer";
    String root = null;
    for (String setting : parts.group(6) == null ? new String[0] : parts.group(6).split("&", -1)) {
      String value = decode(setting.substring(setting.indexOf('=') + 1));
      if (setting.startsWith("sslmode=") && TLS_MODES.contains(value)) {
        tls = value;
      } else if (setting.startsWith("sslrootcert=")) {
        root = value;
      } else {
        throw FreshetException.invalid(
            "The source's address takes only sslrootcert=FILE and sslmode="
                + String.join("|", TLS_MODES));
      }
    }
    String scheme = parts.group(1);
    int port =
        parts.group(4) == null
            ? requireNonNull(PORTS.get(scheme))
            : Integer.parseInt(parts.group(4));
    return new Login(
        scheme,
        decode(parts.group(2)),
        parts.group(3),
        port,
        decode(parts.group(5)),
        tls,
        root,
        password);
  }

  public boolean isPostgres() {
    return scheme.startsWith("postgres");
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException _) {
      throw FreshetException.invalid("In the source's address, write % as %25");
    }
  }

  @Override
  public String toString() {
    return "%s://%s@%s:%d/%s".formatted(scheme, user, host, port, database);
  }
}
