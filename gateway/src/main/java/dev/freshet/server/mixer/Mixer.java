package dev.freshet.server.mixer;

import dev.freshet.cluster.membership.Member;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.shard.Topology;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/// Runs planned queries from one gateway.
public final class Mixer {
  private final NodeRuntime node;
  private final Set<QueryRun> runs = ConcurrentHashMap.newKeySet();
  private final AtomicLong queriesStarted = new AtomicLong();

  public Mixer(NodeRuntime node) {
    this.node = node;
    node.membership().onDeparture(member -> runs.forEach(run -> run.lose(member)));
  }

  /// The members that can run stages now. A query is planned for, and run on, one such list.
  public List<Member> shards() {
    List<Member> shards =
        node.membership().members().stream().filter(member -> member.role().runsShard()).toList();
    if (shards.isEmpty()) {
      throw new FreshetException(
          Reason.BACKEND_ERROR,
          "The cluster has no worker; start a node with --role worker or all");
    }
    return shards;
  }

  /// The query's events, ending in [QueryEvent.Done] or in a [FreshetException].
  ///
  /// It starts on subscription and emits on compute threads, so a subscriber must not block. Demand
  /// reaches back to the scans, and cancelling stops the query on every node.
  public Flowable<QueryEvent> run(PlannedQuery query, List<Member> shards, Reporting reporting) {
    return Flowable.using(
        () -> open(query, shards, reporting),
        run ->
            run.events()
                .concatWith(
                    Single.defer(() -> Single.fromCompletionStage(run.stop()))
                        .map(QueryEvent.Done::new)),
        this::close);
  }

  private void close(QueryRun run) {
    var _ = run.stop().whenComplete((_, _) -> runs.remove(run));
  }

  private QueryRun open(PlannedQuery query, List<Member> shards, Reporting reporting) {
    String self = node.membership().self().id();
    boolean needsShards = query.plan().stages().size() > 1;
    Topology topology =
        new Topology(
            self + "/" + queriesStarted.incrementAndGet(),
            query.plan(),
            self,
            needsShards ? shards : List.of());
    QueryRun run = new QueryRun(node, topology, query.splits(), reporting);
    runs.add(run);
    return run;
  }
}
