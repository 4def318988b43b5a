package dev.freshet.server.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.netty.util.NetUtil;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Keeps other sites' pages from using a visitor's browser to reach this server.
///
/// A page of another origin is refused unless it is allowed by name. A page can also make its own
/// name resolve to 127.0.0.1, and so pass as the same origin: against that, a server that has
/// nothing but loopback to guard it answers only to loopback names.
public final class BrowserGuard implements Handler<RoutingContext> {
  private static final Pattern ORIGIN = Pattern.compile("[a-z][a-z0-9+.-]*://[^/?#@*\\s]+");

  private final boolean loopbackOnly;
  private final Set<String> allowedOrigins;

  public BrowserGuard(boolean loopbackOnly, List<String> allowedOrigins) {
    this.loopbackOnly = loopbackOnly;
    this.allowedOrigins =
        allowedOrigins.stream().map(BrowserGuard::asBrowsersSendIt).collect(Collectors.toSet());
  }

  private static String asBrowsersSendIt(String given) {
    String origin =
        given
            .toLowerCase(Locale.ROOT)
            .replaceFirst("/$", "")
            .replaceFirst("^(http://.*):80$", "$1")
            .replaceFirst("^(https://.*):443$", "$1");
    if (!ORIGIN.matcher(origin).matches()) {
      throw FreshetException.invalid(
          "Not an origin: "
              + given
              + ". Give a scheme, host and port, as in http://localhost:5173");
    }
    return origin;
  }

  @Override
  public void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    HttpServerResponse response = context.response();
    response.putHeader("X-Content-Type-Options", "nosniff").putHeader("Vary", "Origin");
    HostAndPort host = request.authority();
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (loopbackOnly && host != null && !isLoopback(host.host())) {
      refuse(
          response,
          "this server listens on loopback, and does not serve "
              + host.host()
              + "; see --no-auth and --admin-token-file");
    } else if (origin == null || isSameOrigin(origin, host)) {
      context.next();
    } else if (!allowedOrigins.contains(origin)) {
      refuse(response, "the origin " + origin + " is not allowed; see --allow-origin");
    } else {
      response
          .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
          .putHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "Location, Range");
      if (request.method().equals(HttpMethod.OPTIONS)) {
        answerPreflight(request);
      } else {
        context.next();
      }
    }
  }

  private static boolean isLoopback(String host) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    return literal == null ? host.equalsIgnoreCase("localhost") : literal.isLoopbackAddress();
  }

  /// Either scheme will do, since a proxy in front may end TLS.
  private static boolean isSameOrigin(String origin, @Nullable HostAndPort host) {
    return host != null
        && (origin.equalsIgnoreCase("http://" + host)
            || origin.equalsIgnoreCase("https://" + host));
  }

  private static void answerPreflight(HttpServerRequest request) {
    String headers = request.getHeader(HttpHeaders.ACCESS_CONTROL_REQUEST_HEADERS);
    request
        .response()
        .setStatusCode(204)
        .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE")
        .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS, requireNonNullElse(headers, ""))
        .putHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, "600")
        .end();
  }

  private static void refuse(HttpServerResponse response, String why) {
    Replies.error(response, new FreshetException(Reason.ACCESS_DENIED, "Access Denied: " + why));
  }
}
