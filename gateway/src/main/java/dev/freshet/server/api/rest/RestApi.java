package dev.freshet.server.api.rest;

import dev.freshet.server.job.Failures;
import dev.freshet.server.job.JobService;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.zip.ZipException;

/// The routes of the REST API. Each is plain blocking code, run on a virtual thread of its own.
public final class RestApi implements AutoCloseable {
  private static final int MAX_CALLS = 512;
  private static final Duration EXPIRY_PERIOD = Duration.ofMinutes(1);

  /// One method of the API.
  @FunctionalInterface
  private interface Endpoint {
    Reply answer(Call call) throws IOException, InterruptedException;
  }

  private final Semaphore calls = new Semaphore(MAX_CALLS);
  private final JobRegistry registry;
  private final Spool spool;
  private final ResumableUploads resumable;
  private final DatasetRoutes datasets;
  private final JobRoutes jobs;
  private final UploadRoutes uploads;

  /// Opens the API, and deletes the uploads that crashed nodes left in `spoolDirectory`.
  public RestApi(Catalog catalog, JobService service, Path spoolDirectory) {
    registry = new JobRegistry(Runtime.getRuntime().maxMemory() / 8, InstantSource.system());
    spool = new Spool(spoolDirectory);
    resumable = new ResumableUploads(spool, InstantSource.system());
    datasets = new DatasetRoutes(catalog);
    jobs = new JobRoutes(service, registry);
    uploads = new UploadRoutes(service, registry, spool, resumable);
  }

  public void mount(Router router, Context eventLoop) {
    // Node's client leaves the prefix out when it is given an endpoint.
    for (String prefix : List.of("/bigquery/v2", "")) {
      String project = prefix + "/projects/:project";
      router.post(project + "/datasets").handler(run(eventLoop, datasets::insert));
      router.post(project + "/queries").handler(run(eventLoop, jobs::query));
      router.get(project + "/queries/:job").handler(run(eventLoop, jobs::getQueryResults));
      router.post(project + "/jobs").handler(run(eventLoop, jobs::insert));
      router.get(project + "/jobs/:job").handler(run(eventLoop, jobs::get));
      router.post(project + "/jobs/:job/cancel").handler(run(eventLoop, jobs::cancel));
      router
          .route("/upload" + project + "/jobs")
          .method(HttpMethod.POST)
          .method(HttpMethod.PUT)
          .handler(run(eventLoop, uploads::upload));
    }
    UnbuiltRoutes.mount(router);
    eventLoop
        .owner()
        .setPeriodic(EXPIRY_PERIOD.toMillis(), _ -> Thread.startVirtualThread(this::expire));
  }

  private Handler<RoutingContext> run(Context eventLoop, Endpoint endpoint) {
    return http -> {
      var call = new Call(http, eventLoop);
      if (!calls.tryAcquire()) {
        call.body().discard();
        throw new FreshetException(
            Reason.RATE_LIMIT_EXCEEDED,
            "Exceeded rate limits: this node is already answering " + MAX_CALLS + " requests");
      }
      Thread.startVirtualThread(
          () -> {
            Reply reply = answer(endpoint, call);
            calls.release();
            eventLoop.runOnContext(
                _ -> {
                  call.body().discard();
                  if (!http.response().closed()) {
                    reply.send(http.response());
                  }
                });
          });
    };
  }

  private static Reply answer(Endpoint endpoint, Call call) {
    try {
      return endpoint.answer(call);
    } catch (ZipException | EOFException broken) {
      return Reply.error(
          FreshetException.invalid("The request's body is not valid gzip: " + broken));
    } catch (IOException failure) {
      return Reply.error(Failures.report(new UncheckedIOException(failure)));
    } catch (Throwable failure) {
      return Reply.error(Failures.report(failure));
    }
  }

  private void expire() {
    registry.expire();
    resumable.expire();
  }

  @Override
  public void close() {
    spool.close();
  }
}
