package dev.freshet.shard;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// The worker verticle that takes a mixer's orders. It only sets work up, and the compute pool does
/// it, so an order to stop never waits behind a scan.
final class ShardVerticle extends VerticleBase {
  private static final long REMINDER_MILLIS = 5000;

  private final NodeRuntime node;
  private final Map<String, ShardQuery> queries = new HashMap<>();

  ShardVerticle(NodeRuntime node) {
    this.node = node;
  }

  @Override
  public Future<?> start() {
    node.membership()
        .onDeparture(
            member ->
                context.runOnContext(
                    _ -> stopQueries(query -> query.topology().mixer().equals(member))));
    vertx.setPeriodic(
        REMINDER_MILLIS,
        _ ->
            queries
                .values()
                .forEach(
                    query ->
                        query.report(
                            new Report.StillRunning(query.id(), node.membership().self().id()))));
    return node.orders().listen(this::obey);
  }

  @Override
  public Future<?> stop() {
    return stopQueries(_ -> true);
  }

  private void obey(Order order) {
    if (order instanceof Order.Prepare prepare) {
      queries.put(prepare.query(), new ShardQuery(node, prepare));
      node.enter(prepare.query());
    }
    ShardQuery query = queries.get(order.query());
    if (query == null) {
      return; // It stopped here first.
    }
    try {
      switch (order) {
        case Order.Prepare _ -> {
          query.prepare();
          query.report(new Report.Prepared(query.id(), node.membership().self().id()));
        }
        case Order.Start start -> query.start(start.grants());
        case Order.Grant grant -> query.grant(grant);
        case Order.Stop _ -> stopQuery(query).onSuccess(query::report);
      }
    } catch (RuntimeException e) {
      query.tasks().fail(e);
    }
  }

  private Future<?> stopQueries(Predicate<ShardQuery> which) {
    return Future.join(
        List.copyOf(queries.values()).stream().filter(which).map(this::stopQuery).toList());
  }

  private Future<Report.Stopped> stopQuery(ShardQuery query) {
    queries.remove(query.id());
    return Future.fromCompletionStage(query.stop()).andThen(_ -> node.leave(query.id()));
  }
}
