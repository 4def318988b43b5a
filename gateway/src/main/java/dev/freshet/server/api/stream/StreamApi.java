package dev.freshet.server.api.stream;

import dev.freshet.server.api.http.Gate;
import dev.freshet.server.job.JobService;
import dev.freshet.server.job.Quota;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Context;
import io.vertx.ext.web.Router;

/// The routes of the streaming protocol.
public final class StreamApi {
  private static final int MAX_SOCKETS = 4_000;
  private static final int MAX_SOCKETS_OF_USER = 1_000;

  private StreamApi() {}

  public static void mount(Router router, Context eventLoop, JobService jobs, Gate gate) {
    var sockets = new Quota("open sockets", MAX_SOCKETS, MAX_SOCKETS_OF_USER);
    router
        .post("/v1/query")
        .handler(
            http ->
                new HttpQuery(eventLoop, http.response(), jobs, Gate.user(http))
                    .read(http.request()));
    router
        .get("/v1/stream")
        .handler(
            http -> {
              if (!http.request().canUpgradeToWebSocket()) {
                throw FreshetException.invalid(
                    "/v1/stream takes a WebSocket. Over plain HTTP, POST to /v1/query");
              }
              http.request()
                  .toWebSocket()
                  .onSuccess(
                      socket ->
                          new SocketSession(
                                  eventLoop, socket, jobs, sockets, gate, Gate.userIfAny(http))
                              .open());
            });
  }
}
