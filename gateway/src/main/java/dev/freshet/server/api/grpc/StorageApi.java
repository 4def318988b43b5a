package dev.freshet.server.api.grpc;

import dev.freshet.server.access.Permissions;
import dev.freshet.server.api.http.Gate;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.readsession.ReadSessions;
import dev.freshet.server.result.StoredResults;
import dev.freshet.server.writestream.WriteStreams;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.segment.Segments;
import io.vertx.core.Context;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import org.jspecify.annotations.Nullable;

/// Routes gRPC calls. Nothing of gRPC, protobuf or Arrow is loaded before the first one.
public final class StorageApi {
  private final Catalog catalog;
  private final Segments segments;
  private final ChangeService changes;
  private final StoredResults results;
  private @Nullable StorageServer server;

  public StorageApi(
      Catalog catalog, Segments segments, ChangeService changes, StoredResults results) {
    this.catalog = catalog;
    this.segments = segments;
    this.changes = changes;
    this.results = results;
  }

  /// It must come before any route that reads a body.
  public void mount(Router router, Context eventLoop) {
    router
        .route()
        .handler(
            http -> {
              String type = http.request().getHeader(HttpHeaders.CONTENT_TYPE);
              if (http.request().version() == HttpVersion.HTTP_2
                  && http.normalizedPath().lastIndexOf('/') > 0
                  && ("application/grpc".equals(type) || "application/grpc+proto".equals(type))) {
                server(eventLoop)
                    .handle(http.request(), new Permissions(Gate.user(http), catalog::dataset));
              } else {
                http.next();
              }
            });
  }

  private StorageServer server(Context eventLoop) {
    if (server == null) {
      server =
          new StorageServer(
              eventLoop,
              changes,
              new WriteStreams(catalog, segments, changes),
              new ReadMethods(new ReadSessions(catalog, segments, results)));
    }
    return server;
  }
}
