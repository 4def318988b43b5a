package dev.freshet.server.history;

import static java.util.Objects.requireNonNull;

import dev.freshet.cluster.membership.Membership;
import dev.freshet.server.history.Gateways.Answer;
import dev.freshet.server.history.Gateways.Question;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/// Every gateway's jobs, as one of them sees them. Thread-safe, and any method but [#end] may
/// block.
///
/// A job is in memory at once, and in the store a moment later. To see another gateway's, this one
/// has that gateway write, and then reads the store.
public final class JobHistory implements JobRecords, AutoCloseable {
  private static final long POLL_MILLIS = 100;

  private record Running(JobRecord record, Runnable cancel, CompletableFuture<JobRecord> ended) {}

  private final InstantSource clock;
  private final JobIndex index;
  private final Journal journal;
  private final JournalWriter writer;
  private final Gateways gateways;
  private final Map<JobKey, Running> running = new ConcurrentHashMap<>();
  private final Map<JobKey, CompletableFuture<JobKey>> claiming = new ConcurrentHashMap<>();

  /// Opens the history. It runs `writeResults` before it writes records that may name them.
  public JobHistory(
      BlobStore store,
      Membership membership,
      HistoryBounds bounds,
      InstantSource clock,
      Runnable writeResults) {
    this.clock = clock;
    index = new JobIndex(bounds, clock);
    journal = new Journal(store, index);
    writer = new JournalWriter(journal, index, writeResults);
    gateways = new Gateways(membership);
    if (membership.self().role().servesClients()) {
      gateways.listen(this::answer);
      writer.start();
    }
  }

  /// Records the start of a job whose id this server has just made up.
  public JobRecord begin(JobSpec spec, Runnable cancel) {
    long now = clock.millis();
    // A job that takes a deleted one's id must outrank it, whatever the clocks say.
    long created =
        index.find(spec.key()).map(e -> Math.max(now, e.createdMillis() + 1)).orElse(now);
    var record = new JobRecord(spec.abridged(), gateways.self(), created, null);
    running.put(spec.key(), new Running(record, cancel, new CompletableFuture<>()));
    index.change(Entry.of(record, index.nextMillis()));
    return record;
  }

  /// Records the start of a job, unless some gateway knows its id.
  public JobRecord beginIfUnused(JobSpec spec, Runnable cancel) {
    var turn = new CompletableFuture<JobKey>();
    for (var other = claiming.putIfAbsent(spec.key(), turn);
        other != null;
        other = claiming.putIfAbsent(spec.key(), turn)) {
      other.join();
    }
    try {
      requireUnused(spec);
      return begin(spec, cancel);
    } finally {
      claiming.remove(spec.key());
      turn.complete(spec.key());
    }
  }

  public void requireUnused(JobSpec spec) {
    Set<Answer> answers = gateways.askAll(Question.HOLDS, spec.key());
    journal.refresh();
    if (holds(spec.key()) || answers.contains(Answer.YES)) {
      throw new FreshetException(Reason.DUPLICATE, "Already Exists: Job " + spec.fullId());
    }
    if (answers.contains(Answer.UNSURE)) {
      throw new FreshetException(
          Reason.BACKEND_ERROR,
          "Another gateway cannot say yet whether it runs job " + spec.fullId() + ". Try again");
    }
  }

  /// Records the end of a job that began here.
  public void end(JobRecord record) {
    Running job = requireNonNull(running.get(record.spec().key()));
    synchronized (job) {
      index.change(Entry.of(record, index.nextMillis()));
      running.remove(record.spec().key());
      job.ended().complete(record);
    }
  }

  public JobRecord get(JobKey key) {
    Running own = running.get(key);
    if (own != null) {
      return own.record();
    }
    if (index.find(key).filter(entry -> entry.state() == Entry.State.ENDED).isEmpty()) {
      catchUp();
    }
    return index.find(key).flatMap(this::current).orElseThrow(() -> notFound(key));
  }

  private FreshetException notFound(JobKey key) {
    String doubt = journal.fault().map(why -> ". Some records cannot be read: " + why).orElse("");
    return new FreshetException(Reason.NOT_FOUND, "Not found: Job " + key + doubt);
  }

  /// The job once it has ended, or as it is when `patience` runs out.
  public JobRecord await(JobKey key, Duration patience) throws InterruptedException {
    Running own = running.get(key);
    if (own != null) {
      try {
        return own.ended().get(patience.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException | ExecutionException _) {
        return own.record();
      }
    }
    long start = System.nanoTime();
    while (true) {
      JobRecord record = get(key);
      long leftMillis = patience.minusNanos(System.nanoTime() - start).toMillis();
      if (record.ending() != null || leftMillis <= 0) {
        return record;
      }
      Thread.sleep(Math.min(leftMillis, POLL_MILLIS));
    }
  }

  @Override
  public Stream<JobRecord> list(String project) {
    catchUp();
    restoreRunning();
    return index.of(project).stream()
        .sorted(
            Comparator.comparingLong(Entry::createdMillis)
                .thenComparing(entry -> entry.key().id())
                .reversed())
        .flatMap(entry -> current(entry).stream());
  }

  /// Asks a job to stop, wherever it runs. It is no mistake if it has ended.
  public void cancel(JobKey key) {
    JobRecord record = get(key);
    if (record.ending() == null
        && !cancelOwn(key)
        && gateways.ask(record.gateway(), Question.CANCEL, key) == Answer.UNSURE) {
      throw new FreshetException(
          Reason.BACKEND_ERROR, "The gateway of job " + key + " did not answer. Try again");
    }
  }

  /// Durably forgets a job that has ended, and the statements of a script with it.
  public void delete(JobKey key) {
    JobRecord record = get(key);
    if (record.ending() == null) {
      throw FreshetException.invalid("Job " + key + " is still running. Cancel it first");
    }
    Stream<JobRecord> children =
        record.statistics().path("statementType").asText().equals("SCRIPT")
            ? list(key.project()).filter(job -> key.id().equals(job.spec().parentJobId()))
            : Stream.empty();
    Stream.concat(children, Stream.of(record))
        .forEach(job -> index.change(Entry.deleting(job, index.nextMillis())));
    writer.flush();
    gateways.askAll(Question.REFRESH, key);
  }

  /// Returns once this gateway's records are durable.
  public void flush() {
    writer.flush();
  }

  /// Has the other gateways store their records and results.
  public void flushOthers() {
    gateways.askAll(Question.FLUSH, Gateways.NO_JOB);
  }

  private void catchUp() {
    flushOthers();
    journal.refresh();
  }

  /// A job that its gateway left running has failed.
  private Optional<JobRecord> current(Entry entry) {
    Optional<JobRecord> record = entry.record();
    if (entry.state() != Entry.State.RUNNING || !gateways.isGone(record.orElseThrow().gateway())) {
      return record;
    }
    journal.refresh(); // It may have ended the job as it left.
    var lost =
        new FreshetException(
            Reason.STOPPED,
            "The job's gateway stopped before the job's end was recorded. Each change that the job"
                + " makes has been made whole or not at all: check before you run it again");
    return index
        .find(entry.key())
        .flatMap(Entry::record)
        .map(
            job ->
                job.ending() != null
                    ? job
                    : job.ended(JobRecord.Ending.failed(job.createdMillis(), lost)));
  }

  private Answer answer(Question question, JobKey key) {
    switch (question) {
      case HOLDS -> {
        boolean claims = claiming.containsKey(key); // First, since a claim turns into a hold.
        return holds(key) ? Answer.YES : (claims ? Answer.UNSURE : Answer.NO);
      }
      case FLUSH -> {
        restoreRunning();
        writer.flush();
      }
      case REFRESH -> journal.refresh();
      case CANCEL -> cancelOwn(key);
      case PING -> {}
    }
    return Answer.YES;
  }

  private boolean holds(JobKey key) {
    return running.containsKey(key)
        || index.find(key).filter(entry -> entry.state() != Entry.State.DELETED).isPresent();
  }

  private boolean cancelOwn(JobKey key) {
    Running own = running.get(key);
    if (own != null) {
      own.cancel().run();
    }
    return own != null;
  }

  /// A long job's record may have been pushed out by those of many short ones.
  private void restoreRunning() {
    for (Running job : running.values()) {
      synchronized (job) {
        if (!job.ended().isDone() && index.find(job.record().spec().key()).isEmpty()) {
          index.change(Entry.of(job.record(), index.nextMillis()));
        }
      }
    }
  }

  /// Stores what is left to store.
  @Override
  public void close() {
    writer.close();
  }
}
