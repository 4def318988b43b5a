package dev.freshet.server.mixer;

import dev.freshet.cluster.membership.Member;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.shard.Topology;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Notification;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Runs planned queries from one gateway, and runs them again when a node is lost.
public final class Mixer {
  private static final int MAX_ATTEMPTS = 10;

  /// The wait before a second attempt, which grows with each. Membership needs about this long to
  /// notice a killed node.
  private static final long RETRY_MILLIS = 200;

  private final NodeRuntime node;
  private final Admission admission;
  private final UnreadRows unread;
  private final Set<QueryRun> runs = ConcurrentHashMap.newKeySet();
  private final AtomicLong attemptsStarted = new AtomicLong();

  public Mixer(NodeRuntime node) {
    this.node = node;
    this.admission = new Admission(node.queryMemoryBytes(), node.membership().self().threads());
    // A batch that waits has about three times its size behind it: its operator's, and its frames.
    this.unread = new UnreadRows(node.queryMemoryBytes() / 8);
    node.membership().onDeparture(member -> runs.forEach(run -> run.lose(member)));
  }

  public UnreadRows unreadRows() {
    return unread;
  }

  /// The members that can run stages now. A query is planned for, and run on, one such list.
  public List<Member> shards() {
    List<Member> shards = workers();
    if (shards.isEmpty()) {
      throw new FreshetException(
          Reason.BACKEND_ERROR,
          "The cluster has no worker; start a node with --role worker or all");
    }
    return shards;
  }

  private List<Member> workers() {
    return node.membership().members().stream()
        .filter(member -> member.role().runsShard())
        .toList();
  }

  /// The query's events, ending in [QueryEvent.Done] or in a [FreshetException].
  ///
  /// It starts on subscription and emits on compute threads, so a subscriber must not block. Demand
  /// reaches back to the scans, and cancelling stops the query on every node. If a node is lost
  /// before any final row has left, it starts again on the others, over the same splits.
  ///
  /// A query that needs the shards first waits for its turn; see [Admission].
  public Flowable<QueryEvent> run(PlannedQuery query, List<Member> shards, Reporting reporting) {
    Flowable<QueryEvent> events = Flowable.defer(() -> run(query, shards, reporting, true, 1));
    return query.needsShards() ? admission.inTurn(events) : events;
  }

  private Flowable<QueryEvent> run(
      PlannedQuery query,
      List<Member> shards,
      Reporting reporting,
      boolean rerunsSplits,
      int attempt) {
    AtomicBoolean rowsHaveLeft = new AtomicBoolean();
    Flowable<QueryEvent> events = attempt(query, shards, reporting, rerunsSplits);
    return (query.plan().writes() ? heldToTheEnd(events) : events)
        .doOnNext(event -> rowsHaveLeft.compareAndSet(false, event instanceof QueryEvent.Rows))
        .onErrorResumeNext(
            failure -> {
              boolean spilled = FreshetException.from(failure).reason() == Reason.JOIN_SPILLED;
              if (!(spilled || isLostNode(failure))
                  || rowsHaveLeft.get()
                  || attempt == MAX_ATTEMPTS) {
                return Flowable.error(failure);
              }
              return Single.timer(spilled ? 0 : RETRY_MILLIS * attempt, TimeUnit.MILLISECONDS)
                  .flatMapPublisher(
                      _ ->
                          run(
                              query,
                              survivors(shards),
                              reporting,
                              rerunsSplits && !spilled,
                              attempt + 1));
            });
  }

  /// A plan for several shards runs on any number, but a plan for one runs only on one.
  private List<Member> survivors(List<Member> planned) {
    List<Member> now = workers();
    if (now.isEmpty()) {
      return planned; // The attempt fails at once, and the next may find a worker.
    }
    return planned.size() == 1 ? now.subList(0, 1) : now;
  }

  /// A write's rows name its files. Held back, they cannot stand in the way of another attempt.
  private static Flowable<QueryEvent> heldToTheEnd(Flowable<QueryEvent> events) {
    return events
        .materialize()
        .toList()
        .flattenAsFlowable(
            all ->
                isLostNode(all.getLast().getError())
                    ? List.<Notification<QueryEvent>>of(all.getLast())
                    : all)
        .dematerialize(notification -> notification);
  }

  private static boolean isLostNode(@Nullable Throwable failure) {
    return failure instanceof FreshetException known && known.reason() == Reason.NODE_LOST;
  }

  private Flowable<QueryEvent> attempt(
      PlannedQuery query, List<Member> shards, Reporting reporting, boolean rerunsSplits) {
    return Flowable.using(
        () -> open(query, shards, reporting, rerunsSplits),
        run ->
            run.events()
                .concatWith(
                    Single.defer(() -> Single.fromCompletionStage(run.stop()))
                        .map(QueryEvent.Done::new)),
        this::close);
  }

  private QueryRun open(
      PlannedQuery query, List<Member> shards, Reporting reporting, boolean rerunsSplits) {
    String self = node.membership().self().id();
    Topology topology =
        new Topology(
            self + "/" + attemptsStarted.incrementAndGet(),
            query.plan(),
            self,
            query.needsShards() ? shards : List.of(),
            rerunsSplits,
            query.isBrief());
    QueryRun run =
        new QueryRun(
            node,
            topology,
            query.splits(),
            topology.brief() ? reporting.ofBriefQuery() : reporting);
    runs.add(run);
    return run;
  }

  private void close(QueryRun run) {
    var _ = run.stop().whenComplete((_, _) -> runs.remove(run));
  }
}
