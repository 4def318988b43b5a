package dev.freshet.server.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.server.access.User;
import dev.freshet.server.history.HistoryBounds;
import dev.freshet.server.history.JobHistory;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.job.RunningJobs.Ticket;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.UnreadRows;
import dev.freshet.server.result.ResultPacks;
import dev.freshet.server.result.StoredResults;
import dev.freshet.server.statement.Cancellation;
import dev.freshet.server.statement.StatementRunner;
import dev.freshet.server.statement.ViewBinder;
import dev.freshet.shard.owner.OwnerClient;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.location.Locations;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.upkeep.Upkeep;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs jobs for every API, a bounded number at once, and keeps a record of each.
///
/// Parsing, planning, commits and encoding happen on its threads. A job that waits for its client
/// or for its query's rows holds none.
public final class JobService implements AutoCloseable {
  public static final int MAX_RUNNING_JOBS = 256;

  /// They hold their places among the jobs for good, so they may not have them all.
  private static final int MAX_LIVE_QUERIES = MAX_RUNNING_JOBS / 2;

  private static final Logger LOG = LoggerFactory.getLogger(JobService.class);
  private static final long STACK_BYTES = 16 << 20; // The parser and the planner recurse.
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

  /// A job ends just before its last frame is written, and closing a WebSocket would drop that.
  private static final Duration LAST_FRAMES = Duration.ofMillis(500);

  private static final String CLIENT_GONE = "the client has gone";

  private final JobHistory history;
  private final StoredResults results;
  private final RunningJobs running;
  private final StatementRunner runner;
  private final DatasetWatch watch;
  private final Quota livePlaces =
      new Quota("live queries", MAX_LIVE_QUERIES, MAX_LIVE_QUERIES / 2);
  private final FileJobs fileJobs;
  private final ExecutorService pool =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("freshet-job-", 0).daemon().stackSize(STACK_BYTES).factory());
  // It never interrupts, which would close the store's channels in the middle of a commit.
  private final Scheduler threads = Schedulers.from(pool, false);

  public JobService(
      Catalog catalog,
      Segments segments,
      Upkeep upkeep,
      OwnerClient owners,
      Mixer mixer,
      Membership membership,
      Locations locations,
      Duration longestJob) {
    InstantSource clock = InstantSource.system();
    var packs = new ResultPacks(segments.store(), clock);
    history =
        new JobHistory(segments.store(), membership, HistoryBounds.USUAL, clock, packs::flush);
    results = new StoredResults(catalog, segments, packs, history::flushOthers, clock);
    running = new RunningJobs(history, longestJob);
    watch = new DatasetWatch(catalog, threads);
    fileJobs = new FileJobs(catalog, segments, mixer, results, locations);
    runner =
        new StatementRunner(
            catalog, segments, upkeep, owners, mixer, history, results, fileJobs.statements());
  }

  public JobHistory history() {
    return history;
  }

  public UnreadRows unreadRows() {
    return runner.unreadRows();
  }

  public StoredResults results() {
    return results;
  }

  /// A script whose rows are streamed, not stored. This does not block. A dry run leaves no record.
  public Job script(JobRequest request) {
    return streamed(request, ticket -> start(ticket, request, null));
  }

  /// A query that is answered again at each change. It is one job, which runs until it is stopped.
  public Job live(JobRequest request) {
    return streamed(
        request,
        ticket ->
            Flowable.using(
                    () -> takeLivePlace(ticket),
                    _ ->
                        new LiveQuery(runner, threads, watch, request, ticket.cancellation())
                            .start(),
                    Quota.Place::release)
                .onErrorResumeNext(failure -> Flowable.error(ticket.fail(failure))));
  }

  private Quota.Place takeLivePlace(Ticket ticket) {
    ticket.liftTimeLimit();
    return livePlaces.take(ticket.begun().spec().user());
  }

  private Job streamed(JobRequest request, Function<Ticket, Flowable<JobEvent>> start) {
    var cancellation = new Cancellation();
    String id = JobSpec.newId();
    Flowable<JobEvent> events =
        Flowable.using(
                () -> running.admit(request.spec(id), cancellation, false),
                start::apply,
                ticket -> ticket.fail(Job.stopped(CLIENT_GONE)))
            .subscribeOn(threads) // Requests move there too, and with them the work they release.
            .doOnCancel(() -> cancellation.request(Job.stopped(CLIENT_GONE)));
    return new Job(id, events, cancellation);
  }

  /// Starts a script that runs to its end by itself, and whose rows are stored.
  ///
  /// @param mayExist whether the id comes from a client, and so may be a duplicate
  /// @return the job, once it has ended
  public CompletableFuture<JobRecord> submit(JobSpec spec, JobRequest request, boolean mayExist) {
    Ticket ticket = running.admit(spec, new Cancellation(), mayExist);
    var _ =
        Flowable.defer(() -> start(ticket, request, results))
            .subscribeOn(threads)
            .subscribe(_ -> {}, _ -> {});
    return ticket.ended();
  }

  /// Starts a load, a copy or an extract, and calls `cleanUp` just before it ends. If this throws,
  /// it has done neither.
  public void submit(User user, JobSpec spec, @Nullable Path upload, Runnable cleanUp) {
    Callable<JsonNode> work = fileJobs.prepare(user, spec, upload);
    Ticket ticket = running.admit(spec, new Cancellation(), true);
    pool.execute(
        () -> {
          try {
            JsonNode statistics;
            try {
              statistics = ticket.cancellation().interrupting(work);
            } finally {
              cleanUp.run();
            }
            ticket.succeed(statistics, null, false);
          } catch (Throwable failure) {
            ticket.fail(failure);
          }
        });
  }

  /// As [ViewBinder#bind], on a thread whose stack is deep enough. It blocks, and is not a job.
  public Entity.View bindView(User user, TableName name, List<String> columns, String sql) {
    return CompletableFuture.supplyAsync(
            () -> runner.viewBinder(user).bind(name, columns, sql), pool)
        .join();
  }

  /// Raises the errors that CREATE would for a routine, on such a thread too.
  public void checkRoutine(User user, Routine routine) {
    CompletableFuture.runAsync(() -> runner.viewBinder(user).check(routine), pool).join();
  }

  private Flowable<JobEvent> start(
      Ticket ticket, JobRequest request, @Nullable StoredResults stored) {
    return new QueryJob(ticket, request, stored, history)
        .start(new ScriptRun(runner, threads, request, ticket.cancellation()));
  }

  public int runningJobs() {
    return running.all().size();
  }

  public void register(PrometheusRegistry registry) {
    running.meters().register(registry);
  }

  public boolean isClosing() {
    return running.isClosing();
  }

  /// Takes no new job, and gives those that run `grace` to end. Then it stops the rest, live
  /// queries too.
  public void drain(Duration grace) throws InterruptedException {
    running.admitNoMore();
    int jobs = runningJobs();
    if (jobs > 0 && grace.isPositive()) {
      LOG.info("Shutting down: {} jobs have {} s to end", jobs, grace.toSeconds());
      running.awaitAllButEndless(grace);
      stopAll();
      running.awaitNone(CLOSE_TIMEOUT.dividedBy(2));
      Thread.sleep(LAST_FRAMES);
    }
    stopAll();
  }

  private void stopAll() {
    running.all().forEach(job -> job.request(Job.stopped("the server is shutting down")));
  }

  /// Stops every job, waits a while for commits under way, and stores the records.
  @Override
  public void close() {
    stopAll();
    pool.shutdown();
    try {
      if (!pool.awaitTermination(CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("Some jobs had not stopped after {}", CLOSE_TIMEOUT);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    history.close();
  }
}
