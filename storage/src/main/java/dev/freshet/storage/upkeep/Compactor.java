package dev.freshet.storage.upkeep;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Move;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Compacts one table, a step at a time. Several processes may do so at once, which only wastes
/// work.
final class Compactor {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final Duration IDLE_REST = Duration.ofMinutes(5);
  private static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(20);
  private static final long CANCEL_POLL_MILLIS = 50;

  private final Catalog catalog;
  private final Segments segments;
  private final Sizes sizes;
  private final LongAdder bytesWritten;
  private final DatasetName dataset;
  private final String tableId;

  /// Guards what follows, and keeps the background away while an OPTIMIZE runs.
  private final ReentrantLock turn = new ReentrantLock(true);

  private Map<DataFile, Shape> shapes = new HashMap<>();
  private Instant restUntil = Instant.MIN;

  /// The version that it rests on, so that a change ends the rest. Null if nothing ends it.
  private Entity.@Nullable Table idleAt;

  private volatile double backlog;

  Compactor(
      Catalog catalog, Segments segments, Sizes sizes, LongAdder bytesWritten, Entity.Table table) {
    this.catalog = catalog;
    this.segments = segments;
    this.sizes = sizes;
    this.bytesWritten = bytesWritten;
    this.dataset = table.name().dataset();
    this.tableId = table.id();
  }

  /// Takes a step of each kind that is due, so that no kind starves another. Returns whether there
  /// may be more to do. A failure is logged, so that one damaged table holds up no other.
  boolean round(Entity.Table table, BooleanSupplier paused) {
    if (paused.getAsBoolean() || !turn.tryLock()) {
      return false;
    }
    Instant now = catalog.clock().instant();
    try {
      if (now.isBefore(restUntil) && (idleAt == null || idleAt.equals(table))) {
        return false;
      }
      boolean any =
          steps(
              List.of(
                  Survey::smallFiles,
                  Survey::deadRows,
                  Survey::smallPieces,
                  Survey::stale,
                  survey -> survey.sparseFiles(now.toEpochMilli())),
              paused);
      idleAt = table;
      restUntil = any ? now : now.plus(IDLE_REST);
      return any;
    } catch (RuntimeException | OutOfMemoryError failure) {
      if (!Thread.currentThread().isInterrupted()) {
        LOG.warn("Could not compact {}: {}", table.name(), failure.toString());
      }
      idleAt = null;
      restUntil = now.plus(REST_AFTER_FAILURE);
      // Slowing the senders would not help.
      backlog = 0;
      return false;
    } finally {
      turn.unlock();
    }
  }

  /// Brings the rows that the table has now under its layout, and then into as few pieces as may
  /// be. It waits out a pause.
  void optimize(Runnable checkCancelled, BooleanSupplier paused) {
    lock(checkCancelled);
    try {
      while (steps(List.of(Survey::stale), paused)) {
        keepUp(Set.of(), checkCancelled, paused);
      }
      Set<DataFile> files = Set.copyOf(shapes.keySet());
      while (steps(List.of(survey -> survey.improvable(files)), paused)) {
        keepUp(files, checkCancelled, paused);
      }
    } finally {
      turn.unlock();
    }
  }

  /// How far behind it was when it last looked, where 1 is too far.
  double backlog() {
    return backlog;
  }

  /// Does the background's part for the writes that go on meanwhile.
  private void keepUp(Set<DataFile> spared, Runnable checkCancelled, BooleanSupplier paused) {
    checkCancelled.run();
    while (paused.getAsBoolean()) {
      try {
        Thread.sleep(CANCEL_POLL_MILLIS);
      } catch (InterruptedException _) {
        throw interrupted();
      }
      checkCancelled.run();
    }
    steps(
        List.of(
            survey -> survey.smallFilesBut(spared),
            survey -> survey.backlog() > 1 ? survey.deadRows() : List.of()),
        paused);
  }

  private boolean steps(List<Function<Survey, List<Piece>>> rules, BooleanSupplier paused) {
    boolean any = false;
    Optional<Survey> survey = survey();
    for (var rule : rules) {
      List<Piece> pieces = survey.map(rule).orElse(List.of());
      any |= !pieces.isEmpty();
      if (!pieces.isEmpty() && !paused.getAsBoolean()) {
        rewrite(survey.orElseThrow().table(), pieces, paused);
        survey = survey();
      }
    }
    return any;
  }

  private Optional<Survey> survey() {
    return catalog.dataset(dataset).flatMap(it -> it.tableWithId(tableId)).map(this::survey);
  }

  private Survey survey(Entity.Table table) {
    segments.prepare(
        table.files().stream().filter(it -> !shapes.containsKey(it)).toList(), List.of());
    Map<DataFile, Shape> present = HashMap.newHashMap(table.files().size());
    table.files().forEach(file -> present.put(file, shape(file)));
    // Files that have left would otherwise crowd the ones that queries need out of the cache.
    shapes.keySet().stream().filter(file -> !present.containsKey(file)).forEach(segments::forget);
    shapes = present;
    Survey survey = new Survey(table, this::shape, sizes);
    backlog = survey.backlog();
    return survey;
  }

  private Shape shape(DataFile file) {
    return shapes.computeIfAbsent(file, _ -> Shape.of(file, segments.open(file)));
  }

  private void rewrite(Entity.Table table, List<Piece> pieces, BooleanSupplier paused) {
    Move move = Rewrite.of(segments, table, pieces, sizes);
    move.files().forEach(file -> bytesWritten.add(file.bytes()));
    if (!commit(move, paused)) {
      move.files().forEach(file -> segments.store().delete(file.key()));
    } else if (pieces.getFirst().shape().follows(table.layout()) && gainedLittle(pieces, move)) {
      move.files().forEach(file -> shapes.put(file, shape(file).asSettled()));
    }
  }

  /// Very wide rows fill the writer's buffer, or a file's index, so soon that a merge gives back
  /// about as many pieces or files as it took. It would be tried for ever.
  private boolean gainedLittle(List<Piece> pieces, Move move) {
    long partitions = pieces.stream().map(Piece::partition).distinct().count();
    long files = pieces.stream().map(Piece::file).distinct().count();
    long newPieces = move.files().stream().mapToLong(file -> shape(file).partitions().size()).sum();
    return (newPieces > 2 * partitions && 2 * newPieces > pieces.size() && Piece.dead(pieces) == 0)
        || (move.files().size() > 1 && 2L * move.files().size() > files);
  }

  /// Returns false if the table has gone, or been altered, or compaction was paused meanwhile.
  /// After any other failure, the files are left for the clean-up to judge.
  private boolean commit(Move move, BooleanSupplier paused) {
    return catalog.update(
        dataset,
        transaction -> {
          boolean wanted =
              !paused.getAsBoolean()
                  && transaction
                      .base()
                      .tableWithId(tableId)
                      .filter(table -> table.layout().equals(move.writtenUnder()))
                      .isPresent();
          if (wanted) {
            transaction.move(tableId, move);
          }
          return wanted;
        });
  }

  private void lock(Runnable checkCancelled) {
    try {
      while (!turn.tryLock(CANCEL_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        checkCancelled.run();
      }
    } catch (InterruptedException _) {
      throw interrupted();
    }
  }

  private static FreshetException interrupted() {
    Thread.currentThread().interrupt();
    return new FreshetException(Reason.STOPPED, "The rewriting of the table was cancelled");
  }
}
