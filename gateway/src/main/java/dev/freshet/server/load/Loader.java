package dev.freshet.server.load;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Exchange;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Source;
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
import dev.freshet.storage.format.BadRows;
import dev.freshet.storage.format.ReadOptions;
import dev.freshet.storage.format.StoredFile;
import dev.freshet.storage.location.Locations;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Runs loads: the shards read parts of the staged files into segments, and one commit adds them.
public final class Loader {
  private final Catalog catalog;
  private final Segments segments;
  private final BlobStore store;
  private final Mixer mixer;
  private final Locations locations;

  public Loader(Catalog catalog, Segments segments, Mixer mixer, Locations locations) {
    this.catalog = catalog;
    this.segments = segments;
    this.store = segments.store();
    this.mixer = mixer;
    this.locations = locations;
  }

  /// Loads an upload, or else the request's URIs, whole or not at all. It blocks, and an interrupt
  /// before the commit cancels it.
  public LoadResult load(LoadRequest request, @Nullable Path upload, Environment environment) {
    if ((upload == null) == request.uris().isEmpty()) {
      throw FreshetException.invalid("A load needs either sourceUris or an upload, and not both");
    }
    request.uris().forEach(locations::check);
    Destination destination = Destination.find(catalog, segments, request.destination());
    try (StagedFiles written = new StagedFiles(store);
        Staging staging = new Staging(store, Longs.instant(environment.startMicros()))) {
      Intake intake = new Intake(store, staging, request);
      List<StoredFile> stored =
          upload == null ? intake.fromUris(locations) : intake.fromUpload(upload);
      LoadFiles files = LoadFiles.of(store, stored, request);
      List<String> notes = new ArrayList<>();
      LoadColumns columns = LoadColumns.of(request, destination, () -> files.detect(notes));
      LoadFiles.Work work = files.read(columns.read());
      ReadOptions options = request.readOptions(work.dateOrders(), staging.key("bad-"));
      Environment zoned = request.environment(environment);
      PlannedQuery plan = plan(work, options, steps(columns, destination, zoned), zoned);
      written.collect(mixer.run(plan, mixer.shards(), Reporting.NONE));
      BadRows bad = BadRows.gather(store, options);
      written.commit(
          catalog,
          request.destination().table().dataset(),
          transaction -> {
            destination.commit(transaction, columns.layout(), written.files());
            return true;
          });
      return new LoadResult(
          stored.size(),
          intake.bytesRead(),
          written.rows(),
          written.files().stream().mapToLong(DataFile::bytes).sum(),
          bad.count(),
          bad.messages(),
          destination.keepsSchema() ? List.of() : notes);
    } catch (RuntimeException failure) {
      boolean cancelled =
          (Thread.currentThread().isInterrupted()
                  || failure.getCause() instanceof InterruptedException)
              && !(failure instanceof FreshetException known && known.reason() != Reason.INVALID);
      throw cancelled ? new FreshetException(Reason.STOPPED, "The load was cancelled") : failure;
    }
  }

  private static List<Step> steps(
      LoadColumns columns, Destination destination, Environment environment) {
    Layout layout = columns.layout();
    List<Expr> values = new ArrayList<>(columns.values(environment));
    List<TableColumn> hidden = new ArrayList<>();
    if (layout.partitioning() != null && layout.partitioning().byIngestionTime()) {
      Instant time =
          destination.ingestionTime(layout).orElse(Longs.instant(environment.startMicros()));
      values.add(new Expr.Literal(time, ScalarType.TIMESTAMP));
      hidden.add(HiddenColumns.INGESTION_TIME);
    }
    DatasetName dataset = destination.options().table().dataset();
    return List.of(
        new Step.Project(values), new Step.Write(dataset, layout, hidden, Step.Removes.NOTHING));
  }

  private static PlannedQuery plan(
      LoadFiles.Work work, ReadOptions options, List<Step> steps, Environment environment) {
    Exchange files = new Exchange(0, Exchange.Distribution.ANY, List.of(), false);
    Source source = new Source.Files(work.columns(), options);
    Stage read = new Stage(0, Placement.EVERY_SHARD, source, steps, List.of(files.id()));
    Stage gather =
        new Stage(1, Placement.MIXER, new Source.Receive(files.id()), List.of(), List.of());
    QueryPlan plan =
        new QueryPlan(List.of(read, gather), List.of(files), environment, Settings.DEFAULT);
    return new PlannedQuery(plan, Map.of(read.id(), work.splits()), 0, 0, 0);
  }
}
