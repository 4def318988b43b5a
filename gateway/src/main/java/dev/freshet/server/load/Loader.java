package dev.freshet.server.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Exchange;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.destination.Destination;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.StagedFiles;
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
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// Runs loads: the shards parse parts of the staged files into segments, and one commit adds them.
public final class Loader {
  /// Small enough that a modest file keeps every lane busy, and big enough to fill a row group.
  private static final long PART_BYTES = 8 << 20;

  private final Catalog catalog;
  private final Segments segments;
  private final BlobStore store;
  private final Mixer mixer;

  public Loader(Catalog catalog, Segments segments, Mixer mixer) {
    this.catalog = catalog;
    this.segments = segments;
    this.store = segments.store();
    this.mixer = mixer;
  }

  /// Loads an upload whole or not at all. It blocks, and an interrupt before the commit cancels it.
  public LoadResult load(
      String project, JsonNode configuration, Path upload, Environment environment) {
    long uploadBytes = upload.toFile().length();
    LoadRequest request = LoadRequest.parse(project, configuration, uploadBytes);
    Destination destination = Destination.find(catalog, segments, request.destination());
    List<Field> known = fileFields(request, destination);
    try (StagedFiles written = new StagedFiles(store);
        StoredUpload stored = new StoredUpload(store, Longs.instant(environment.startMicros()))) {
      stored.deleteStale();
      List<Stored> files = stored.add(upload, request.files(), request.encoding());
      CsvPlanner planner = new CsvPlanner(store, request.csv(), PART_BYTES);
      CsvInput input = known.isEmpty() ? planner.infer(files) : planner.fit(files, known);
      Layout layout = destination.layout(input.fields());
      Step.Write write = new Step.Write(request.destination().table().dataset(), layout);
      PlannedQuery plan = plan(input.filling(Destination.fieldsOf(layout)), write, environment);
      written.collect(mixer.run(plan, mixer.shards(), Reporting.NONE));
      written.commit(
          catalog,
          write.dataset(),
          transaction -> {
            destination.commit(transaction, layout, written.files());
            return true;
          });
      long outputBytes = written.files().stream().mapToLong(DataFile::bytes).sum();
      return new LoadResult(written.rows(), outputBytes, uploadBytes, input.notes());
    } catch (FreshetException failure) {
      throw failure;
    } catch (RuntimeException failure) {
      boolean cancelled =
          Thread.currentThread().isInterrupted()
              || failure.getCause() instanceof InterruptedException;
      throw cancelled ? new FreshetException(Reason.STOPPED, "The load was cancelled") : failure;
    }
  }

  /// The columns that the files have. Empty if they are to be inferred.
  private static List<Field> fileFields(LoadRequest request, Destination destination) {
    if (!request.schema().isEmpty()) {
      // The table's own spelling and limits, where it has the column.
      List<Field> stored = Destination.fieldsOf(destination.layout(request.schema()));
      return request.schema().stream()
          .flatMap(given -> stored.stream().filter(f -> f.name().equalsIgnoreCase(given.name())))
          .toList();
    }
    if (request.csv().autodetect() && !destination.keepsSchema()) {
      return List.of();
    }
    if (destination.existing() == null) {
      throw FreshetException.invalid(
          "No schema specified on job or table. Give a schema, or set autodetect");
    }
    return destination.existingFields();
  }

  private static PlannedQuery plan(CsvInput input, Step.Write write, Environment environment) {
    Exchange files = new Exchange(0, Exchange.Distribution.ANY, List.of(), false);
    Source source = new Source.Csv(input.columns());
    Stage parse = new Stage(0, Placement.EVERY_SHARD, source, List.of(write), List.of(files.id()));
    Stage gather =
        new Stage(1, Placement.MIXER, new Source.Receive(files.id()), List.of(), List.of());
    List<Split> splits = input.parts().stream().<Split>map(Split.OfCsv::new).toList();
    QueryPlan plan =
        new QueryPlan(List.of(parse, gather), List.of(files), environment, Settings.DEFAULT);
    return new PlannedQuery(plan, Map.of(parse.id(), splits), 0, 0, 0);
  }
}
