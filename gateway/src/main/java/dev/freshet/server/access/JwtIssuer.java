package dev.freshet.server.access;

import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.JWTOptions;
import io.vertx.ext.auth.authentication.TokenCredentials;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/// An identity provider, whose JWTs Vert.x checks against the keys that it publishes.
public final class JwtIssuer {
  /// Vert.x would take an unsigned token if it could use none of the keys.
  private static final Pattern SIGNED = Pattern.compile("[\\w-]+\\.[\\w-]+\\.[\\w-]+");

  private static final int LEEWAY_SECONDS = 30;
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MAX_KEYS_BYTES = 1 << 20;

  /// Who a valid token names, and until when.
  record Identity(String user, long expiryMillis) {}

  private final Vertx vertx;
  private final JWTOptions expected;
  private final String keys;
  private final String userClaim;
  private volatile JWTAuth verifier;

  /// Reads the keys, a JWK Set in a file or at an `https` URL.
  public JwtIssuer(Vertx vertx, String issuer, String audience, String keys, String userClaim) {
    this.vertx = vertx;
    this.expected =
        new JWTOptions().setIssuer(issuer).addAudience(audience).setLeeway(LEEWAY_SECONDS);
    this.keys = keys;
    this.userClaim = userClaim;
    this.verifier = load();
  }

  static boolean isJwt(String token) {
    return SIGNED.matcher(token).matches();
  }

  /// Reads the keys again, since issuers rotate them. It blocks.
  void refresh() {
    verifier = load();
  }

  Identity verify(String token) {
    var outcome = verifier.authenticate(new TokenCredentials(token)); // It is complete at once.
    if (!outcome.succeeded()) {
      throw User.unauthenticated("the JWT is refused: " + outcome.cause().getMessage());
    }
    JsonObject claims = outcome.result().attributes().getJsonObject("accessToken");
    if (!(claims.getValue("exp") instanceof Number expiry)
        || !(claims.getValue(userClaim) instanceof String name)) {
      throw User.unauthenticated("the JWT needs the claims exp and " + userClaim);
    }
    if (userClaim.equals("email") && "false".equals("" + claims.getValue("email_verified"))) {
      throw User.unauthenticated("the JWT's email is not verified");
    }
    try {
      return new Identity(
          User.checkName(name), (long) ((expiry.doubleValue() + LEEWAY_SECONDS) * 1000));
    } catch (FreshetException unusable) {
      throw User.unauthenticated(unusable.getMessage());
    }
  }

  private JWTAuth load() {
    try (InputStream in = open()) {
      JsonArray set =
          new JsonObject(Buffer.buffer(in.readNBytes(MAX_KEYS_BYTES)))
              .getJsonArray("keys", new JsonArray());
      if (set.isEmpty()) {
        throw new IOException("expected a JWK Set with at least one key");
      }
      List<JsonObject> jwks = set.stream().map(JsonObject.class::cast).toList();
      return JWTAuth.create(vertx, new JWTAuthOptions().setJwks(jwks).setJWTOptions(expected));
    } catch (IOException | RuntimeException failure) {
      throw FreshetException.invalid("Cannot read the JWT keys at " + keys + ": " + failure);
    }
  }

  private InputStream open() throws IOException {
    if (keys.startsWith("http://")) {
      throw new IOException("keys over plain HTTP could be anyone's. Give a file or an https URL");
    }
    if (!keys.startsWith("https://")) {
      return Files.newInputStream(Path.of(keys));
    }
    URLConnection connection = URI.create(keys).toURL().openConnection();
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    return connection.getInputStream();
  }
}
