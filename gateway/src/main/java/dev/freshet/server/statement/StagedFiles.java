package dev.freshet.server.statement;

import dev.freshet.engine.plan.Written;
import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.StageStats;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.vector.Batch;
import io.reactivex.rxjava3.core.Flowable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The files that a plan wrote, from its result up to their commit. Closing deletes them, unless a
/// commit took them or may have.
public final class StagedFiles implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StagedFiles.class);

  private final BlobStore store;
  private final List<DataFile> files = new ArrayList<>();
  private final List<Written.Removal> removals = new ArrayList<>();
  private List<StageStats> stages = List.of();
  private boolean mayBeCommitted;

  public StagedFiles(BlobStore store) {
    this.store = store;
  }

  /// Runs a plan that ends in the writer, and waits for all its files.
  public void collect(Flowable<QueryEvent> write) {
    write.blockingForEach(
        event -> {
          if (event instanceof QueryEvent.Rows(Batch rows)) {
            for (Written written : Written.fromBatch(rows)) {
              switch (written) {
                case Written.NewFile(DataFile file) -> files.add(file);
                case Written.Removal removal -> removals.add(removal);
              }
            }
          } else if (event instanceof QueryEvent.Done done) {
            stages = done.stages();
          }
        });
  }

  /// Runs a plan that gives rows, and writes them here, on this thread.
  void collect(Flowable<QueryEvent> query, TableWriter writer, long maxBufferBytes) {
    query.blockingForEach(
        event -> {
          if (event instanceof QueryEvent.Rows(Batch rows)) {
            writer.append(rows);
            if (writer.retainedBytes() > maxBufferBytes) {
              writer.flush();
            }
          } else if (event instanceof QueryEvent.Done done) {
            stages = done.stages();
          }
        },
        1);
    files.addAll(writer.finish());
  }

  /// Takes over files that were written elsewhere.
  void add(List<DataFile> written) {
    files.addAll(written);
  }

  public List<DataFile> files() {
    return List.copyOf(files);
  }

  List<Written.Removal> removals() {
    return List.copyOf(removals);
  }

  public long rows() {
    return files.stream().mapToLong(DataFile::rows).sum();
  }

  public List<StageStats> stages() {
    return stages;
  }

  /// Commits `change`, which says whether it added the files to a table.
  public void commit(Catalog catalog, DatasetName dataset, Predicate<Transaction> change) {
    commit(() -> catalog.update(dataset, change::test));
  }

  /// Runs `commit`, which says the same.
  void commit(BooleanSupplier commit) {
    mayBeCommitted = true;
    try {
      mayBeCommitted = commit.getAsBoolean();
    } catch (Conflict conflict) {
      mayBeCommitted = false;
      throw conflict;
    } catch (FreshetException failure) {
      mayBeCommitted = failure.reason() == Reason.BACKEND_ERROR;
      throw failure;
    }
  }

  @Override
  public void close() {
    if (mayBeCommitted) {
      return;
    }
    for (DataFile file : files) {
      try {
        store.delete(file.key());
      } catch (RuntimeException failure) {
        LOG.warn("Could not delete the uncommitted file {}", file.key(), failure);
      }
    }
  }
}
