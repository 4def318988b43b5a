package dev.freshet.server.change;

import dev.freshet.server.result.StoredResults;
import dev.freshet.shard.owner.OwnerClient;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.change.BadRow;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.change.RowChecks;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import java.util.List;
import java.util.concurrent.Semaphore;

/// Checks requests' rows, and has their dataset's owner commit them. Every method blocks.
public final class ChangeService {
  /// Room for a request, which is given back once it has been answered.
  public interface Credit extends AutoCloseable {
    @Override
    void close();
  }

  /// What a request may hold on any node. A larger heap takes more.
  private static final int LEAST_MAX_VALUES = 6_000_000;

  private final Catalog catalog;
  private final OwnerClient owners;

  /// How large the requests in progress may be, as sent. Each takes a few times that in memory.
  private final int creditBytes = Math.clamp(Runtime.getRuntime().maxMemory() / 16, 1, 256 << 20);

  private final Semaphore credit = new Semaphore(creditBytes, true);
  private final Semaphore valueCredit = new Semaphore(creditBytes / Long.BYTES, true);

  public ChangeService(Catalog catalog, OwnerClient owners) {
    this.catalog = catalog;
    this.owners = owners;
  }

  /// Waits for room for a request of at most this size. An API asks before it reads the request, so
  /// that a sender who is too fast waits at its own socket.
  public Credit admit(int bytes) throws InterruptedException {
    int taken = Math.min(bytes, creditBytes);
    credit.acquire(taken);
    return () -> credit.release(taken);
  }

  /// Waits for room to decode this many values, rows times columns. A request's size does not bound
  /// them, since its rows may leave columns out. It comes after [#admit], never before.
  public Credit admitValues(long values) throws InterruptedException {
    int all = creditBytes / Long.BYTES;
    if (values > Math.max(all, LEAST_MAX_VALUES)) {
      throw FreshetException.resourcesExceeded(
          "the request's rows times their columns come to %s values, and the limit is %s"
              .formatted(values, Math.max(all, LEAST_MAX_VALUES)));
    }
    int taken = (int) Math.min(values, all);
    valueCredit.acquire(taken);
    return () -> valueCredit.release(taken);
  }

  /// The newest version, for whose tables' layouts the rows are made.
  public Dataset dataset(DatasetName name) {
    if (name.dataset().equals(StoredResults.DATASET)) {
      throw FreshetException.invalid("Dataset " + name + " holds query results, and takes no rows");
    }
    return catalog
        .dataset(name)
        .orElseThrow(() -> new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + name));
  }

  /// Applies all of a request or none. It throws where the outcome would be [Outcome.Failed].
  public Outcome apply(ChangeRequest request) throws InterruptedException {
    List<BadRow> bad = RowChecks.of(request);
    Outcome outcome = bad.isEmpty() ? owners.submit(request) : new Outcome.Refused(bad);
    if (outcome instanceof Outcome.Failed failed) {
      throw failed.exception();
    }
    return outcome;
  }
}
