package dev.freshet.server.statement;

import static java.util.Objects.requireNonNull;

import dev.freshet.server.mixer.KeptStates;
import dev.freshet.storage.table.DatasetName;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What a live query carries from one round to the next. One thread uses it at a time.
public final class Standing {
  private final KeptStates states = new KeptStates();
  private @Nullable PinnedCatalog lastRead;

  KeptStates states() {
    return states;
  }

  void hasRead(PinnedCatalog catalog) {
    lastRead = catalog;
  }

  /// The datasets that the last round read.
  public Set<DatasetName> datasets() {
    return requireNonNull(lastRead).datasets();
  }

  /// Whether a table or a view that the last round read has changed since. It blocks.
  public boolean isStale() {
    return requireNonNull(lastRead).isStale();
  }
}
