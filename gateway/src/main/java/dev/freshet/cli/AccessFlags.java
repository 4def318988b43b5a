package dev.freshet.cli;

import dev.freshet.server.AccessOptions;
import dev.freshet.storage.error.FreshetException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags that say how a server and its clients know each other.
final class AccessFlags {
  @Option(
      names = "--admin-token-file",
      paramLabel = "FILE",
      description = "Require tokens. FILE holds the first admin's, and is made if it is missing.")
  @Nullable Path adminTokenFile;

  @Option(names = "--no-auth", description = "Let anyone who reaches the port do anything.")
  boolean noAuth;

  @Option(names = "--jwt-issuer", paramLabel = "ISS", description = "Also take this issuer's JWTs.")
  @Nullable String issuer;

  @Option(
      names = "--jwt-audience",
      paramLabel = "AUD",
      description = "The audience they must name.")
  @Nullable String audience;

  @Option(names = "--jwt-keys", paramLabel = "FILE|https://...", description = "Its JWK Set.")
  @Nullable String keys;

  @Option(
      names = "--jwt-user-claim",
      paramLabel = "CLAIM",
      description = "The claim that names the user. Default: ${DEFAULT-VALUE}.")
  String userClaim = "email";

  @Option(names = "--tls-cert", paramLabel = "FILE.pem", description = "Serve TLS with this chain.")
  @Nullable Path certificates;

  @Option(names = "--tls-key", paramLabel = "FILE.pem", description = "Its private key.")
  @Nullable Path key;

  AccessOptions options() {
    if (noAuth && adminTokenFile != null) {
      throw FreshetException.invalid("--no-auth and --admin-token-file cannot be used together");
    }
    AccessOptions.Jwt jwt = jwt();
    AccessOptions.Tls tls = tls();
    return new AccessOptions(adminToken(), noAuth, jwt, tls);
  }

  @Nullable String adminToken() {
    return adminTokenFile == null ? null : AccessOptions.tokenIn(adminTokenFile);
  }

  private AccessOptions.@Nullable Jwt jwt() {
    if (issuer == null && audience == null && keys == null) {
      return null;
    }
    if (issuer == null || audience == null || keys == null || adminTokenFile == null) {
      throw FreshetException.invalid(
          "JWTs need all of --jwt-issuer, --jwt-audience, --jwt-keys and --admin-token-file");
    }
    return new AccessOptions.Jwt(issuer, audience, keys, userClaim);
  }

  private AccessOptions.@Nullable Tls tls() {
    if (certificates == null && key == null) {
      return null;
    }
    if (certificates == null || key == null) {
      throw FreshetException.invalid("TLS needs both --tls-cert and --tls-key");
    }
    return new AccessOptions.Tls(certificates, key);
  }
}
