package dev.freshet.server.api.stream;

import dev.freshet.server.api.http.Gate;
import dev.freshet.server.job.JobService;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Context;
import io.vertx.ext.web.Router;

/// The routes of the streaming protocol.
public final class StreamApi {
  private StreamApi() {}

  public static void mount(Router router, Context eventLoop, JobService jobs) {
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
                      socket -> new SocketSession(eventLoop, socket, jobs, Gate.user(http)).open());
            });
  }
}
