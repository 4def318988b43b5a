package dev.freshet.server.api.node;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.MimeMapping;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/// Serves the console's bundle from the class path. Vert.x's static handler would prefer a folder
/// of the same name in the working directory.
public final class ConsoleFiles {
  private static final String POLICY =
      "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " object-src 'none'";

  private ConsoleFiles() {}

  public static void mount(Router router) {
    router.getWithRegex("/").blockingHandler(http -> serve(http, "/index.html", "no-cache"), false);
    // An asset's name has a hash of its content.
    router
        .getWithRegex("/assets/\\w[\\w.-]*")
        .blockingHandler(
            http -> serve(http, http.normalizedPath(), "max-age=31536000, immutable"), false);
  }

  private static void serve(RoutingContext http, String name, String caching) {
    try (InputStream file = ConsoleFiles.class.getResourceAsStream("/console" + name)) {
      if (file == null) {
        throw new FreshetException(Reason.NOT_FOUND, "Not found: the console's file " + name);
      }
      http.response()
          .putHeader(HttpHeaders.CONTENT_TYPE, MimeMapping.mimeTypeForFilename(name))
          .putHeader(HttpHeaders.CACHE_CONTROL, caching)
          .putHeader("Content-Security-Policy", POLICY)
          .end(Buffer.buffer(file.readAllBytes()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
