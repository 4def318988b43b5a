package dev.freshet.server.api.http;

import static java.util.Objects.requireNonNull;

import dev.freshet.server.access.User;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;

/// Gives each request its user.
public final class Gate implements Handler<RoutingContext> {
  private static final String USER = "freshet.user";

  public static User user(RoutingContext http) {
    return requireNonNull(http.get(USER));
  }

  @Override
  public void handle(RoutingContext http) {
    http.put(USER, User.ANONYMOUS).next();
  }
}
