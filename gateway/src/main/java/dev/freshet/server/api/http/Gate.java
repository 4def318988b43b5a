package dev.freshet.server.api.http;

import dev.freshet.server.access.Authenticator;
import dev.freshet.server.access.User;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Gives each request its user, or refuses it. It comes before every route, so a new one needs a
/// token unless it is named here.
///
/// @param authenticator absent on a server without authentication, which ignores any token
public record Gate(@Nullable Authenticator authenticator) implements Handler<RoutingContext> {
  private static final String USER = "freshet.user";
  private static final String SCHEME = "Bearer ";
  private static final String GRPC = "application/grpc";
  private static final String GRPC_UNAUTHENTICATED = "16";

  /// Probes, the console's files, and the API's description. None tells anything about the data.
  private static final Pattern PUBLIC =
      Pattern.compile(
          "/(healthz|readyz|assets/\\w[\\w.-]*|(\\$|%24)discovery/rest"
              + "|discovery/v1/apis/bigquery/v2/rest)?");

  /// A browser cannot give a socket a header, so its token may come in the first frame.
  private static final String SOCKET = "/v1/stream";

  /// The user, if the request is not one of those let through without a token.
  public static @Nullable User userIfAny(RoutingContext http) {
    return http.get(USER);
  }

  public static User user(RoutingContext http) {
    User user = userIfAny(http);
    if (user == null) {
      throw noToken();
    }
    return user;
  }

  public User signIn(String token) {
    return authenticator == null ? User.ANONYMOUS : authenticator.signIn(token);
  }

  @Override
  public void handle(RoutingContext http) {
    try {
      admit(http);
    } catch (FreshetException refused) {
      refuse(http.request(), refused);
      return;
    }
    http.next();
  }

  private void admit(RoutingContext http) {
    if (authenticator == null) {
      http.put(USER, User.ANONYMOUS);
      return;
    }
    HttpServerRequest request = http.request();
    String path = request.method().equals(HttpMethod.GET) ? "" + request.path() : "";
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (PUBLIC.matcher(path).matches() || (header == null && path.equals(SOCKET))) {
      return;
    }
    if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      throw noToken();
    }
    http.put(USER, authenticator.signIn(header.substring(SCHEME.length()).strip()));
  }

  private static FreshetException noToken() {
    return User.unauthenticated(
        "this server needs a token, as in Authorization: Bearer TOKEN. Commands send"
            + " FRESHET_TOKEN");
  }

  private static void refuse(HttpServerRequest request, FreshetException why) {
    String type = request.getHeader(HttpHeaders.CONTENT_TYPE);
    if (type != null && type.startsWith(GRPC)) {
      request
          .response()
          .putHeader(HttpHeaders.CONTENT_TYPE, GRPC)
          .putHeader("grpc-status", GRPC_UNAUTHENTICATED)
          .putHeader("grpc-message", why.getMessage().replaceAll("[^ -~]|%", "?"))
          .end();
    } else {
      Replies.error(request.response().putHeader("WWW-Authenticate", "Bearer"), why);
    }
  }
}
