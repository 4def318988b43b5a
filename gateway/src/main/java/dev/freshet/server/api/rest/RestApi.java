package dev.freshet.server.api.rest;

import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Authenticator;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.job.Failures;
import dev.freshet.server.job.JobService;
import dev.freshet.server.result.StoredResults;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Segments;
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
import java.util.concurrent.Semaphore;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/// The routes of the REST API. Each is plain blocking code, run on a virtual thread of its own.
public final class RestApi implements AutoCloseable {
  private static final int MAX_CALLS = 512;
  private static final Duration EXPIRY_PERIOD = Duration.ofMinutes(1);

  /// Node's client leaves it out when BIGQUERY_EMULATOR_HOST gives the endpoint.
  private static final String PREFIX = "(?:/bigquery/v2)?/";

  /// One method of the API.
  @FunctionalInterface
  private interface Endpoint {
    Reply answer(Call call) throws IOException, InterruptedException;
  }

  private final Semaphore calls = new Semaphore(MAX_CALLS);
  private final StoredResults results;
  private final Catalog catalog;
  private final AccessRoutes access;
  private final Spool spool;
  private final ResumableUploads resumable;
  private final DatasetRoutes datasets;
  private final TableRoutes tables;
  private final RoutineRoutes routines;
  private final TableDataRoutes tableData;
  private final InsertAllRoutes insertAll;
  private final ChangeRoutes changes;
  private final PositionRoutes positions;
  private final JobRoutes jobs;
  private final UploadRoutes uploads;

  /// Opens the API, and deletes the uploads that crashed nodes left in `spoolDirectory`.
  public RestApi(
      Catalog catalog,
      Segments segments,
      JobService service,
      ChangeService changeService,
      @Nullable Authenticator authenticator,
      Path spoolDirectory) {
    this.catalog = catalog;
    access = new AccessRoutes(authenticator);
    insertAll = new InsertAllRoutes(catalog, changeService);
    changes = new ChangeRoutes(changeService);
    positions = new PositionRoutes(catalog, changeService);
    results = service.results();
    spool = new Spool(spoolDirectory);
    resumable = new ResumableUploads(spool, InstantSource.system());
    datasets = new DatasetRoutes(catalog);
    tables = new TableRoutes(catalog, segments, service);
    routines = new RoutineRoutes(catalog, service);
    tableData = new TableDataRoutes(catalog, segments);
    jobs = new JobRoutes(service);
    uploads = new UploadRoutes(service, jobs, spool, resumable);
  }

  private Endpoint endpoint(RestMethod method) {
    return switch (method) {
      case PROJECTS_LIST -> datasets::listProjects;
      case DATASETS_LIST -> datasets::list;
      case DATASETS_INSERT -> datasets::insert;
      case DATASETS_GET -> datasets::get;
      case DATASETS_PATCH -> datasets::patch;
      case DATASETS_UPDATE -> datasets::update;
      case DATASETS_DELETE -> datasets::delete;
      case ROUTINES_LIST -> routines::list;
      case ROUTINES_GET -> routines::get;
      case ROUTINES_INSERT -> routines::insert;
      case ROUTINES_UPDATE -> routines::update;
      case ROUTINES_DELETE -> routines::delete;
      case MODELS_LIST -> datasets::listNothing;
      case TABLES_LIST -> tables::list;
      case TABLES_GET -> materializing(tables::get);
      case TABLES_INSERT -> tables::insert;
      case TABLES_PATCH -> tables::patch;
      case TABLES_UPDATE -> tables::update;
      case TABLES_DELETE -> tables::delete;
      case TABLEDATA_LIST -> materializing(tableData::list);
      case TABLEDATA_INSERT_ALL -> insertAll::insertAll;
      case JOBS_QUERY -> jobs::query;
      case JOBS_GET_QUERY_RESULTS -> jobs::getQueryResults;
      case JOBS_INSERT -> jobs::insert;
      case JOBS_LIST -> jobs::list;
      case JOBS_GET -> jobs::get;
      case JOBS_DELETE -> jobs::delete;
      case JOBS_CANCEL -> jobs::cancel;
      default ->
          _ -> {
            throw FreshetException.notImplemented("the REST method " + method.id);
          };
    };
  }

  /// For a method that reads a table, which may be a query's result.
  private Endpoint materializing(Endpoint endpoint) {
    return call -> {
      results.materialize(call.table().table());
      return endpoint.answer(call);
    };
  }

  public void mount(Router router, Context eventLoop) {
    for (RestMethod method : RestMethod.values()) {
      Handler<RoutingContext> handler = run(eventLoop, Need.of(method), endpoint(method));
      router
          .routeWithRegex(PREFIX + method.pathPattern())
          .handler(
              http -> {
                if (Call.verb(http.request()).equals(method.verb)) {
                  handler.handle(http);
                } else {
                  http.next();
                }
              });
    }
    router
        .routeWithRegex("/upload" + PREFIX + RestMethod.JOBS_INSERT.pathPattern())
        .method(HttpMethod.POST)
        .method(HttpMethod.PUT)
        .handler(run(eventLoop, Need.CHECKED_WITHIN, uploads::upload));
    router
        .getWithRegex("/(?:\\$|%24)discovery/rest|/discovery/v1/apis/bigquery/v2/rest")
        .handler(run(eventLoop, Need.NOTHING, Discovery::get));
    router.get("/v1/me").handler(run(eventLoop, Need.NOTHING, access::me));
    router.get("/v1/tokens").handler(run(eventLoop, Need.SERVER_ADMIN, access::listTokens));
    router.post("/v1/tokens").handler(run(eventLoop, Need.SERVER_ADMIN, access::createToken));
    router
        .delete("/v1/tokens/:token")
        .handler(run(eventLoop, Need.SERVER_ADMIN, access::revokeToken));
    router.get("/v1/roles").handler(run(eventLoop, Need.SERVER_ADMIN, access::listRoles));
    router.post("/v1/roles").handler(run(eventLoop, Need.SERVER_ADMIN, access::setRole));
    Need writer = Need.dataset(AccessRole.WRITER);
    String bulk = "/v1/projects/:project/datasets/:dataset/changes";
    router.post(bulk).handler(run(eventLoop, writer, changes::apply));
    router.get(bulk + "/positions").handler(run(eventLoop, writer, positions::list));
    router.get(bulk + "/positions/:position").handler(run(eventLoop, writer, positions::get));
    router.delete(bulk + "/positions/:position").handler(run(eventLoop, writer, positions::delete));
    router
        .post(bulk + "/positions/:position/claim")
        .handler(run(eventLoop, writer, positions::claim));
    eventLoop
        .owner()
        .setPeriodic(EXPIRY_PERIOD.toMillis(), _ -> Thread.startVirtualThread(resumable::expire));
  }

  private Handler<RoutingContext> run(Context eventLoop, Need need, Endpoint endpoint) {
    return http -> {
      var call = new Call(http, eventLoop, catalog);
      if (!calls.tryAcquire()) {
        call.body().discard();
        throw new FreshetException(
            Reason.RATE_LIMIT_EXCEEDED,
            "Exceeded rate limits: this node is already answering " + MAX_CALLS + " requests");
      }
      Thread.startVirtualThread(
          () -> {
            Reply reply = answer(need, endpoint, call);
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

  private static Reply answer(Need need, Endpoint endpoint, Call call) {
    try {
      need.check(call);
      call.readDisplacedQuery();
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

  @Override
  public void close() {
    spool.close();
  }
}
