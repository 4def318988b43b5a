package dev.freshet.server.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.engine.function.Environment;
import dev.freshet.server.load.LoadResult;
import dev.freshet.server.load.Loader;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.statement.Cancellation;
import dev.freshet.server.statement.StatementRunner;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Segments;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs scripts and loads for every API, a bounded number at once.
///
/// Parsing, planning, commits and encoding happen on its threads. A job that waits for its client
/// or for its query's rows holds none.
public final class JobService implements AutoCloseable {
  public static final int MAX_RUNNING_JOBS = 256;

  private static final Logger LOG = LoggerFactory.getLogger(JobService.class);
  private static final long STACK_BYTES = 16 << 20; // The parser and the planner recurse.
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

  private final StatementRunner runner;
  private final Loader loader;
  private final ExecutorService pool =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("freshet-job-", 0).daemon().stackSize(STACK_BYTES).factory());
  // It never interrupts, which would close the store's channels in the middle of a commit.
  private final Scheduler threads = Schedulers.from(pool, false);
  private final Set<Cancellation> running = new HashSet<>();

  public JobService(Catalog catalog, Segments segments, Mixer mixer) {
    this.runner = new StatementRunner(catalog, segments, mixer);
    this.loader = new Loader(catalog, segments, mixer);
  }

  public Job script(JobRequest request) {
    var cancellation = new Cancellation();
    return job(cancellation, new ScriptRun(runner, threads, request, cancellation)::start);
  }

  /// Loads the file `upload` as `configuration`, BigQuery's `JobConfigurationLoad`, says.
  public Job load(String project, JsonNode configuration, Path upload) {
    var cancellation = new Cancellation();
    var environment = Environment.of(JobRequest.DEFAULT_TIME_ZONE, Instant.now());
    Callable<LoadResult> load = () -> loader.load(project, configuration, upload, environment);
    return job(
        cancellation, () -> Flowable.just(new JobEvent.Loaded(cancellation.interrupting(load))));
  }

  private Job job(Cancellation cancellation, Callable<Flowable<JobEvent>> start) {
    Flowable<JobEvent> events =
        Flowable.using(() -> admit(cancellation), _ -> begin(start), this::release)
            .onErrorResumeNext(failure -> Flowable.error(Failures.report(failure)))
            .subscribeOn(threads) // Requests move there too, and with them the work they release.
            .doOnCancel(() -> cancellation.request(Job.stopped("the client has gone")));
    return new Job(events, cancellation);
  }

  private static Flowable<JobEvent> begin(Callable<Flowable<JobEvent>> start) throws Exception {
    try {
      return start.call();
    } catch (VirtualMachineError | LinkageError fatal) {
      // RxJava would rethrow these, and leave the subscriber waiting for ever.
      throw FreshetException.from(fatal);
    }
  }

  private synchronized Cancellation admit(Cancellation job) {
    if (running.size() >= MAX_RUNNING_JOBS) {
      throw new FreshetException(
          Reason.RATE_LIMIT_EXCEEDED,
          "Exceeded rate limits: this node already runs " + MAX_RUNNING_JOBS + " jobs");
    }
    running.add(job);
    return job;
  }

  private synchronized void release(Cancellation job) {
    running.remove(job);
  }

  private synchronized List<Cancellation> running() {
    return List.copyOf(running);
  }

  /// Stops every job, and waits a while for commits under way.
  @Override
  public void close() {
    running().forEach(job -> job.request(Job.stopped("the server is shutting down")));
    pool.shutdown();
    try {
      if (!pool.awaitTermination(CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("Some jobs had not stopped after {}", CLOSE_TIMEOUT);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
