package dev.freshet.server;

import dev.freshet.cluster.membership.ClusterOptions;
import dev.freshet.cluster.membership.HazelcastMembership;
import dev.freshet.cluster.membership.LocalMembership;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.cluster.membership.VettedMembership;
import dev.freshet.engine.plan.PlanCodec;
import dev.freshet.server.access.Authenticator;
import dev.freshet.server.access.User;
import dev.freshet.server.api.grpc.StorageApi;
import dev.freshet.server.api.http.Gate;
import dev.freshet.server.api.rest.RestApi;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.job.Failures;
import dev.freshet.server.job.JobRequest;
import dev.freshet.server.job.JobService;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.storage.blob.Probe;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.location.Locations;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.spill.SpillSpace;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.ext.web.Route;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A running Freshet node.
public final class Node {
  public static final Duration USUAL_GRACE = Duration.ofSeconds(25);

  private final NodeStorage storage;
  private final NodeRuntime runtime;
  private final Locations locations;
  private final JobService jobs;
  private final RestApi rest;
  private final @Nullable Authenticator authenticator;
  private final HttpVerticle http;
  private final String deployment;
  private final URI address;
  private @Nullable Future<Void> closed;

  /// Starts a node, and completes once it can serve. A mistake in the options, such as a port in
  /// use, fails it with a [FreshetException].
  public static Future<Node> start(NodeOptions options) {
    return start(options, Future.succeededFuture());
  }

  /// The same, for a node that does not call itself ready until `setUp` has succeeded.
  public static Future<Node> start(NodeOptions options, Future<?> setUp) {
    // RxJava's default prints a query's failure that comes just after its cancellation.
    RxJavaPlugins.setErrorHandler(Failures::report);
    return onOwnThread(() -> open(options, setUp));
  }

  private static Node open(NodeOptions options, Future<?> setUp) throws URISyntaxException {
    InetAddress host = resolve(options.host());
    options.access().checkHost(host);
    Segments segments = options.store().open();
    try {
      Probe.requireCreateIfAbsent(segments.store());
      return join(options, setUp, host, segments);
    } catch (Exception failure) {
      segments.store().close();
      throw failure;
    }
  }

  private static Node join(
      NodeOptions options, Future<?> setUp, InetAddress host, Segments segments)
      throws URISyntaxException {
    SpillSpace spill = SpillSpace.open(options.spillFolder());
    ClusterOptions cluster = options.cluster();
    Membership membership =
        (cluster == null
                ? LocalMembership.start(options.threads())
                : HazelcastMembership.start(cluster))
            .await();
    Supplier<Future<Void>> undo = membership::close;
    try {
      if (cluster != null) {
        membership = VettedMembership.of(membership, segments.store(), PlanCodec.VERSION).await();
        undo = membership::close;
      }
      var storage = new NodeStorage(options, segments, membership);
      NodeRuntime runtime =
          NodeRuntime.start(membership, segments, options.queryMemoryBytes(), spill).await();
      undo = runtime::close;
      return new Node(options, setUp, host, storage, runtime);
    } catch (Exception failure) {
      undo.get().await();
      throw failure;
    }
  }

  private Node(
      NodeOptions options,
      Future<?> setUp,
      InetAddress host,
      NodeStorage storage,
      NodeRuntime runtime)
      throws URISyntaxException {
    this.storage = storage;
    Segments segments = storage.segments();
    Catalog catalog = storage.catalog();
    this.runtime = runtime;
    this.authenticator = options.access().authenticator(segments.store(), runtime.membership());
    this.locations = options.locations().open(options.store());
    this.jobs =
        new JobService(
            catalog,
            segments,
            storage.upkeep(),
            storage.owners(),
            new Mixer(runtime),
            runtime.membership(),
            locations,
            options.jobTimeout());
    var changes = new ChangeService(catalog, storage.owners());
    this.rest =
        new RestApi(
            catalog, segments, jobs, changes, authenticator, options.store().uploadFolder());
    var grpc = new StorageApi(catalog, segments, changes, jobs.results());
    this.http =
        new HttpVerticle(
            host, options, setUp, runtime, storage, jobs, rest, grpc, new Gate(authenticator));
    this.deployment = runtime.membership().vertx().deployVerticle(http).await();
    String name = host.isAnyLocalAddress() ? "127.0.0.1" : options.host();
    this.address = new URI(options.access().scheme(), null, name, http.port(), null, null, null);
    storage.background().start();
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException _) {
      throw FreshetException.invalid("Cannot listen on " + host + ": unknown host");
    }
  }

  /// Where clients on this machine reach it, with no path.
  public URI address() {
    return address;
  }

  /// What its port answers, for a test that must leave no route out.
  List<Route> routes() {
    return http.mounted();
  }

  /// Runs a script in the default project, and drops its result.
  public Future<Void> runScript(String sql) {
    Promise<Void> done = Promise.promise();
    var _ =
        jobs.script(JobRequest.of(authenticator == null ? User.ANONYMOUS : User.ADMIN, sql))
            .events()
            .subscribe(_ -> {}, done::fail, done::complete);
    return done.future();
  }

  /// Stops every job, stops listening, and leaves the cluster, once its queries there have ended.
  public Future<Void> close() {
    return close(Duration.ZERO, USUAL_GRACE);
  }

  /// The same, but its own jobs and requests may end first, all within about `grace`.
  public Future<Void> close(Duration grace) {
    return close(grace, grace);
  }

  private synchronized Future<Void> close(Duration forClients, Duration inAll) {
    if (closed == null) {
      closed = onOwnThread(() -> shutDown(forClients, inAll)).mapEmpty();
    }
    return closed;
  }

  private Node shutDown(Duration forClients, Duration inAll) throws InterruptedException {
    long start = System.nanoTime();
    try {
      jobs.drain(forClients);
      storage.background().close();
      if (runtime.membership().members().size() > 1) {
        runtime
            .drain()
            .timeout(
                Math.max(1000, inAll.minusNanos(System.nanoTime() - start).toMillis()),
                TimeUnit.MILLISECONDS)
            .otherwiseEmpty()
            .await();
      }
      if (forClients.isPositive()) {
        http.finishRequests().await();
      }
      runtime.membership().vertx().undeploy(deployment).await();
      jobs.close();
      locations.close();
      rest.close();
      if (authenticator != null) {
        authenticator.close();
      }
    } finally {
      runtime.close().await();
      storage.close();
    }
    return this;
  }

  /// Starting and stopping block, and outlive the event loops that could otherwise report on them.
  private static Future<Node> onOwnThread(Callable<Node> work) {
    Promise<Node> result = Promise.promise();
    Thread.ofPlatform()
        .name("freshet-node")
        .start(
            () -> {
              try {
                result.complete(work.call());
              } catch (Throwable failure) {
                result.tryFail(failure);
              }
            });
    return result.future();
  }
}
