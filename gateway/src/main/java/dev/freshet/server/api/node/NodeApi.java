package dev.freshet.server.api.node;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.cluster.membership.Member;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.server.api.http.Replies;
import dev.freshet.server.json.Json;
import dev.freshet.shard.NodeRuntime;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Health and metrics on every node, and the lists of members and functions on those that serve
/// clients.
public final class NodeApi {
  private final Future<?> setUp;
  private final NodeRuntime runtime;
  private final Membership membership;
  private final MeterBinder storageMeters;
  private @Nullable PrometheusMeterRegistry meters;

  public NodeApi(Future<?> setUp, NodeRuntime runtime, MeterBinder storageMeters) {
    this.storageMeters = storageMeters;
    this.setUp = setUp;
    this.runtime = runtime;
    this.membership = runtime.membership();
  }

  public void mount(Router router) {
    router.get("/healthz").handler(http -> text(http, "ok\n"));
    router.get("/readyz").handler(this::ready);
    router.get("/metrics").blockingHandler(http -> text(http, scrape()), false);
    if (membership.self().role().servesClients()) {
      router.get("/v1/cluster").handler(this::cluster);
      router
          .get("/v1/functions")
          .blockingHandler(http -> Replies.json(http.response(), FunctionList.json()), false);
    }
  }

  private void ready(RoutingContext http) {
    if (!setUp.succeeded()) {
      http.response().setStatusCode(503);
      text(http, "the node is starting\n");
    } else if (membership.members().stream().anyMatch(member -> member.role().runsShard())) {
      text(http, "ready\n");
    } else {
      http.response().setStatusCode(503);
      text(http, "no node of the cluster runs queries\n");
    }
  }

  private void cluster(RoutingContext http) {
    ObjectNode cluster = Json.object();
    ArrayNode nodes = cluster.putArray("nodes");
    for (Member member : membership.members()) {
      nodes
          .addObject()
          .put("id", member.id())
          .put("role", member.role().name().toLowerCase(Locale.ROOT))
          .put("threads", member.threads())
          .put("self", member.id().equals(membership.self().id()));
    }
    Replies.json(http.response(), cluster);
  }

  /// The meters only read the runtime's counters, so start-up need not wait for their classes.
  private synchronized String scrape() {
    if (meters == null) {
      meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
      Gauge.builder("freshet.memory.charged.bytes", runtime, NodeRuntime::chargedBytes)
          .description("Memory that running queries hold on this node")
          .register(meters);
      Gauge.builder("freshet.queries.running", runtime, NodeRuntime::runningQueries)
          .description("Queries with work on this node")
          .register(meters);
      FunctionCounter.builder("freshet.splits.scanned", runtime, NodeRuntime::splitsScanned)
          .description("Splits that this node has read")
          .register(meters);
      FunctionCounter.builder("freshet.rows.scanned", runtime, NodeRuntime::rowsScanned)
          .description("Rows that this node has read")
          .register(meters);
      storageMeters.bindTo(meters);
    }
    return meters.scrape();
  }

  private static void text(RoutingContext http, String body) {
    // The version is Prometheus's name for its text format.
    http.response()
        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
        .end(body);
  }
}
