package dev.freshet.server;

import static java.util.Objects.requireNonNull;

import dev.freshet.server.api.grpc.StorageApi;
import dev.freshet.server.api.http.BrowserGuard;
import dev.freshet.server.api.http.Gate;
import dev.freshet.server.api.http.Replies;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.api.node.ConsoleFiles;
import dev.freshet.server.api.node.NodeApi;
import dev.freshet.server.api.node.NodeMeters;
import dev.freshet.server.api.rest.RestApi;
import dev.freshet.server.api.stream.StreamApi;
import dev.freshet.server.job.Failures;
import dev.freshet.server.job.JobService;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The node's one port. Its event loop only moves bytes.
final class HttpVerticle extends VerticleBase {
  private static final Duration LAST_REQUESTS = Duration.ofSeconds(3);

  private final InetAddress address;
  private final NodeOptions options;
  private final Future<?> setUp;
  private final NodeRuntime runtime;
  private final NodeStorage storage;
  private final JobService jobs;
  private final RestApi rest;
  private final StorageApi grpc;
  private final Gate gate;
  private volatile @Nullable HttpServer server;
  private volatile List<Route> mounted = List.of();

  HttpVerticle(
      InetAddress address,
      NodeOptions options,
      Future<?> setUp,
      NodeRuntime runtime,
      NodeStorage storage,
      JobService jobs,
      RestApi rest,
      StorageApi grpc,
      Gate gate) {
    this.gate = gate;
    this.address = address;
    this.options = options;
    this.setUp = setUp;
    this.runtime = runtime;
    this.storage = storage;
    this.jobs = jobs;
    this.rest = rest;
    this.grpc = grpc;
  }

  /// The port that it listens on, once started.
  int port() {
    return requireNonNull(server).actualPort();
  }

  /// Takes no new connection, and closes each once its requests are answered, or soon anyway.
  Future<Void> finishRequests() {
    return requireNonNull(server).shutdown(LAST_REQUESTS).otherwiseEmpty();
  }

  List<Route> mounted() {
    return mounted;
  }

  @Override
  public Future<?> start() {
    var settings =
        new HttpServerOptions()
            .setHandle100ContinueAutomatically(true)
            // The windows keep large appends moving, and a read stream's long name is a header.
            .setInitialSettings(
                new Http2Settings()
                    .setMaxConcurrentStreams(512)
                    .setInitialWindowSize(1 << 20)
                    .setMaxHeaderListSize(256 << 10))
            .setHttp2ConnectionWindowSize(16 << 20)
            // Clients list every column of a wide table in `selectedFields`.
            .setMaxInitialLineLength(256 << 10)
            .setMaxChunkSize(64 << 10)
            .setMaxWebSocketFrameSize(RequestLimit.MAX_BYTES)
            .setMaxWebSocketMessageSize(RequestLimit.MAX_BYTES)
            // Compression would run on the event loop.
            .setPerMessageWebSocketCompressionSupported(false)
            .setPerFrameWebSocketCompressionSupported(false);
    options.access().secure(settings);
    return vertx
        .createHttpServer(settings)
        .requestHandler(routes())
        .listen(options.port(), address.getHostAddress())
        .onSuccess(listening -> server = listening)
        .recover(failure -> Future.failedFuture(cannotListen(failure)));
  }

  private FreshetException cannotListen(Throwable failure) {
    return FreshetException.invalid(
        "Cannot listen on %s:%d: %s"
            .formatted(options.host(), options.port(), failure.getMessage()));
  }

  private Router routes() {
    Router router = Router.router(vertx);
    var meters = new NodeMeters(runtime, jobs, storage::register);
    router.route().handler(meters::countResponse);
    router
        .route()
        .handler(new BrowserGuard(options.access().trustsOnlyLoopback(), options.allowedOrigins()));
    router.route().handler(gate);
    new NodeApi(setUp, runtime.membership(), jobs, storage.health(), meters).mount(router);
    if (runtime.membership().self().role().servesClients()) {
      grpc.mount(router, context);
      StreamApi.mount(router, context, jobs, gate);
      rest.mount(router, context);
      ConsoleFiles.mount(router);
    }
    mounted = List.copyOf(router.getRoutes());
    router.route().handler(HttpVerticle::notFound).failureHandler(HttpVerticle::failed);
    return router.errorHandler(400, HttpVerticle::failed);
  }

  private static void notFound(RoutingContext http) {
    String request = http.request().method() + " " + http.request().path();
    Replies.error(http.response(), new FreshetException(Reason.NOT_FOUND, "Not found: " + request));
  }

  private static void failed(RoutingContext http) {
    Throwable failure = http.failure();
    // The router itself gives a status below 500 to a request that it cannot read.
    FreshetException known =
        failure == null || http.statusCode() < 500
            ? FreshetException.invalid("Malformed request: " + http.request().uri())
            : Failures.report(failure);
    if (!http.response().headWritten()) {
      Replies.error(http.response(), known);
    }
  }
}
