package dev.freshet.server.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Exchange;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.QueryEvent;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.format.CsvInput;
import dev.freshet.storage.format.CsvPlanner;
import dev.freshet.storage.format.CsvPlanner.Stored;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/// Runs loads: the shards parse parts of the staged files into segments, and one commit adds them.
public final class Loader {
  /// Small enough that a modest file keeps every lane busy, and big enough to fill a row group.
  private static final long PART_BYTES = 8 << 20;

  private final Catalog catalog;
  private final BlobStore store;
  private final Mixer mixer;

  public Loader(Catalog catalog, Segments segments, Mixer mixer) {
    this.catalog = catalog;
    this.store = segments.store();
    this.mixer = mixer;
  }

  /// Loads an upload whole or not at all. It blocks, and an interrupt before the commit cancels it.
  public LoadResult load(
      String project, JsonNode configuration, Path upload, Environment environment) {
    long uploadBytes = upload.toFile().length();
    LoadRequest request = LoadRequest.parse(project, configuration, uploadBytes);
    Destination destination = Destination.find(catalog, request);
    List<Field> known = destination.fileFields();
    List<DataFile> written = new ArrayList<>();
    Layout layout;
    try (Staging staging = new Staging(store, Longs.instant(environment.startMicros()))) {
      staging.deleteStale();
      List<Stored> files = staging.add(upload, request.files(), request.encoding());
      CsvPlanner planner = new CsvPlanner(store, request.csv(), PART_BYTES);
      CsvInput input = known.isEmpty() ? planner.infer(files) : planner.fit(files, known);
      layout = destination.layout(input.fields());
      Step.Write write = new Step.Write(request.table().dataset(), layout);
      run(plan(input.filling(Destination.fieldsOf(layout)), write, environment), written);
    } catch (RuntimeException failure) {
      discard(written);
      throw Thread.currentThread().isInterrupted()
              || failure.getCause() instanceof InterruptedException
          ? new FreshetException(Reason.STOPPED, "The load was cancelled")
          : failure;
    }
    commit(destination, layout, written);
    return new LoadResult(
        written.stream().mapToLong(DataFile::rows).sum(),
        written.stream().mapToLong(DataFile::bytes).sum(),
        uploadBytes);
  }

  private static PlannedQuery plan(CsvInput input, Step.Write write, Environment environment) {
    Exchange files = new Exchange(0, Exchange.Distribution.ANY, List.of(), false);
    Source source = new Source.Csv(input.columns());
    Stage parse = new Stage(0, Placement.EVERY_SHARD, source, List.of(write), List.of(files.id()));
    Stage gather =
        new Stage(1, Placement.MIXER, new Source.Receive(files.id()), List.of(), List.of());
    List<Split> splits = input.parts().stream().<Split>map(Split.OfCsv::new).toList();
    QueryPlan plan = new QueryPlan(List.of(parse, gather), List.of(files), environment);
    return new PlannedQuery(plan, Map.of(parse.id(), splits), 0, 0, 0);
  }

  private void run(PlannedQuery query, List<DataFile> written) {
    mixer
        .run(query, mixer.shards(), Reporting.NONE)
        .blockingForEach(
            event -> {
              if (event instanceof QueryEvent.Rows(Batch rows)) {
                for (int row = 0; row < rows.size(); row++) {
                  written.add(Step.Write.fileOf(rows, row));
                }
              }
            });
  }

  /// Commits on a thread that no cancellation interrupts, so that the outcome is always known.
  private void commit(Destination destination, Layout layout, List<DataFile> files) {
    try {
      CompletableFuture.runAsync(
              () ->
                  catalog.update(
                      destination.request().table().dataset(),
                      transaction -> destination.commit(transaction, layout, files)),
              Thread::startVirtualThread)
          .join();
    } catch (RuntimeException e) {
      FreshetException failure = FreshetException.from(e);
      // After a failure of the store the commit may have landed, and would need its files.
      if (failure.reason() != Reason.BACKEND_ERROR && failure.reason() != Reason.INTERNAL_ERROR) {
        discard(files);
      }
      throw failure;
    }
  }

  private void discard(List<DataFile> files) {
    files.forEach(file -> store.delete(file.key()));
  }
}
