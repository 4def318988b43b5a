package dev.freshet.server.statement;

import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.sql.analysis.BoundManipulation;
import dev.freshet.sql.analysis.BoundManipulation.Insert;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.table.Entity;
import io.reactivex.rxjava3.core.Flowable;
import java.util.List;

/// What DML does.
record Manipulations(Catalog catalog, BlobStore store) {
  Execution run(BoundManipulation statement, Queries queries) {
    return switch (statement) {
      case Insert insert -> insert(insert, queries);
    };
  }

  private Execution insert(Insert insert, Queries queries) {
    Entity.Table table = insert.table();
    try (var staged = new StagedFiles(store)) {
      PlannedQuery plan =
          queries.write(insert.rows(), table.name().dataset(), table.layout(), staged);
      staged.commit(
          catalog,
          table.name().dataset(),
          dataset -> {
            dataset.append(table.id(), staged.files());
            return true;
          });
      return new Execution(
          "INSERT",
          List.of(),
          Flowable.just(new QueryEvent.Done(staged.stages())),
          plan,
          staged.rows());
    }
  }
}
