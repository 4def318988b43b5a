package dev.freshet.server.api.node;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.cluster.membership.Member;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.server.api.http.Replies;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.Json;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;

/// Health and metrics on every node, and the lists of members and functions on those that serve
/// clients.
public final class NodeApi {
  private final Future<?> setUp;
  private final Membership membership;
  private final JobService jobs;
  private final StoreHealth store;
  private final NodeMeters meters;

  public NodeApi(
      Future<?> setUp,
      Membership membership,
      JobService jobs,
      StoreHealth store,
      NodeMeters meters) {
    this.setUp = setUp;
    this.membership = membership;
    this.jobs = jobs;
    this.store = store;
    this.meters = meters;
  }

  public void mount(Router router) {
    router.get("/healthz").handler(http -> text(http, "ok\n"));
    router.get("/readyz").handler(this::ready);
    router.get("/metrics").blockingHandler(http -> text(http, meters.scrape()), false);
    if (membership.self().role().servesClients()) {
      router.get("/v1/cluster").handler(this::cluster);
      router
          .get("/v1/functions")
          .blockingHandler(http -> Replies.json(http.response(), FunctionList.json()), false);
    }
  }

  private void ready(RoutingContext http) {
    if (!setUp.succeeded()) {
      notReady(http, "the node is starting");
    } else if (jobs.isClosing()) {
      notReady(http, "the node is shutting down");
    } else if (membership.members().stream().noneMatch(member -> member.role().runsShard())) {
      notReady(http, "no node of the cluster runs queries");
    } else {
      Future.fromCompletionStage(store.fault(), http.vertx().getOrCreateContext())
          .onSuccess(
              fault ->
                  fault.ifPresentOrElse(why -> notReady(http, why), () -> text(http, "ready\n")))
          .onFailure(http::fail);
    }
  }

  private static void notReady(RoutingContext http, String why) {
    http.response().setStatusCode(503);
    text(http, why + "\n");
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

  private static void text(RoutingContext http, String body) {
    // The version is Prometheus's name for its text format.
    http.response()
        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
        .end(body);
  }
}
