package dev.freshet.server;

import dev.freshet.cluster.membership.Membership;
import dev.freshet.server.access.Authenticator;
import dev.freshet.server.access.JwtIssuer;
import dev.freshet.server.access.Secrets;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// How a node knows its clients, and they it.
///
/// @param adminToken present if callers must authenticate
/// @param open whether the operator has said that anyone who reaches the node may do anything
public record AccessOptions(
    @Nullable String adminToken, boolean open, @Nullable Jwt jwt, @Nullable Tls tls) {
  /// For a node that only its own machine can reach.
  public static final AccessOptions LOCAL = new AccessOptions(null, false, null, null);

  private static final int SHORTEST_TOKEN = 32;

  /// An issuer whose tokens are taken.
  public record Jwt(String issuer, String audience, String keys, String userClaim) {}

  /// PEM files.
  public record Tls(Path certificates, Path key) {}

  /// The token in a file. A missing file is made, with a new token that only its owner can read.
  public static String tokenIn(Path file) {
    try {
      if (Files.notExists(file)) {
        writeNewToken(file);
      }
      String token = Files.readString(file).replace("\uFEFF", "").strip();
      if (!token.matches("\\p{Graph}{" + SHORTEST_TOKEN + ",}")) {
        throw FreshetException.invalid(
            "%s must hold one token of %s or more ASCII characters. Delete it to have one made"
                .formatted(file, SHORTEST_TOKEN));
      }
      return token;
    } catch (IOException failure) {
      throw FreshetException.invalid("Cannot use " + file + " for the admin's token: " + failure);
    }
  }

  /// The file appears whole, since nodes that start together may share it.
  private static void writeNewToken(Path file) throws IOException {
    Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".token", "");
    try {
      Files.createLink(file, Files.writeString(draft, Secrets.newToken() + "\n"));
    } catch (FileAlreadyExistsException _) {
      // The other node's token serves both.
    } finally {
      Files.delete(draft);
    }
  }

  /// Whether all that guards the node is that other machines cannot reach it.
  boolean trustsOnlyLoopback() {
    return adminToken == null && !open;
  }

  void checkHost(InetAddress host) {
    if (trustsOnlyLoopback() && !host.isLoopbackAddress()) {
      throw FreshetException.invalid(
          "Anyone who can reach "
              + host.getHostAddress()
              + " could read and change all data. Give --admin-token-file FILE to require tokens,"
              + " or --no-auth if that is what you want");
    }
  }

  @Nullable Authenticator authenticator(BlobStore store, Membership membership) {
    if (adminToken == null) {
      return null;
    }
    JwtIssuer issuer =
        jwt == null
            ? null
            : new JwtIssuer(membership.vertx(), jwt.issuer, jwt.audience, jwt.keys, jwt.userClaim);
    return new Authenticator(adminToken, issuer, store, membership);
  }

  String scheme() {
    return tls == null ? "http" : "https";
  }

  /// gRPC needs HTTP/2, which a client asks for through ALPN.
  void secure(HttpServerOptions server) {
    if (tls != null) {
      server
          .setSsl(true)
          .setUseAlpn(true)
          .setKeyCertOptions(
              new PemKeyCertOptions()
                  .setCertPath(tls.certificates.toAbsolutePath().toString())
                  .setKeyPath(tls.key.toAbsolutePath().toString()));
    }
  }

  @Override
  public String toString() {
    return "AccessOptions"; // A log must not get the token.
  }
}
