package dev.freshet.storage.change;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.SenderPosition;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import java.util.Optional;
import java.util.regex.Pattern;

/// Claims and removes senders' positions. Any node may, since the log alone fences.
public final class Senders {
  private static final int MAX_SENDERS = 10_000;
  private static final Pattern NAME = Pattern.compile("\\w[\\w.:-]{0,199}");

  private Senders() {}

  /// Takes over a position, which starts empty, and fences off whoever had it.
  public static SenderPosition claim(Catalog catalog, DatasetName dataset, String name) {
    if (!NAME.matcher(name).matches()) {
      throw FreshetException.invalid(
          "A position's name has 1 to 200 letters, digits and _ . : -, and starts with none of . :"
              + " -");
    }
    return catalog.update(dataset, transaction -> claim(transaction, name));
  }

  private static SenderPosition claim(Transaction transaction, String name) {
    Optional<SenderPosition> old = transaction.position(name);
    if (old.isEmpty() && transaction.base().positions().size() >= MAX_SENDERS) {
      throw FreshetException.resourcesExceeded(
          "a dataset has at most " + MAX_SENDERS + " positions");
    }
    // The commit's number, which is new even if the position was removed and is now made again.
    var claimed =
        new SenderPosition(
            transaction.base().version() + 1,
            old.map(SenderPosition::position).orElse(""),
            old.map(SenderPosition::hold).orElse(false));
    transaction.setPosition(name, claimed);
    return claimed;
  }

  /// Forgets a position, with its hold. Its sender can commit no more.
  public static void remove(Catalog catalog, DatasetName dataset, String name) {
    catalog.update(
        dataset,
        transaction -> {
          SenderPosition removed = find(transaction.base(), name);
          transaction.removePosition(name);
          return removed;
        });
  }

  public static SenderPosition find(Dataset dataset, String name) {
    SenderPosition position = dataset.positions().get(name);
    if (position == null) {
      throw new FreshetException(
          Reason.NOT_FOUND, "Not found: Position %s of %s".formatted(name, dataset.name()));
    }
    return position;
  }

  /// The position, if this epoch is its latest claim.
  static SenderPosition claimed(Dataset dataset, String name, long epoch) {
    SenderPosition position = find(dataset, name);
    if (position.epoch() != epoch) {
      throw new FreshetException(
          Reason.RESOURCE_IN_USE,
          "Position %s of %s is claimed with epoch %s, so a sender with epoch %s is fenced off"
              .formatted(name, dataset.name(), position.epoch(), epoch));
    }
    return position;
  }
}
