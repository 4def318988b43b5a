package dev.freshet.server.load;

import dev.freshet.engine.plan.Split;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.format.CsvInput;
import dev.freshet.storage.format.CsvPlanner;
import dev.freshet.storage.format.FileColumn;
import dev.freshet.storage.format.FileOutline;
import dev.freshet.storage.format.FilePart;
import dev.freshet.storage.format.Fitting;
import dev.freshet.storage.format.JsonPlanner;
import dev.freshet.storage.format.Notation;
import dev.freshet.storage.format.StoredFile;
import dev.freshet.storage.format.TypeChoices;
import dev.freshet.storage.format.avro.AvroPartReader;
import dev.freshet.storage.format.parquet.ParquetPartReader;
import dev.freshet.storage.table.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A load's staged files, in whichever format.
interface LoadFiles {
  /// Small enough that a modest file keeps every lane busy, and big enough to fill a row group.
  long PART_BYTES = 8 << 20;

  /// What the shards need to read some columns.
  record Work(List<FileColumn> columns, List<Split> splits, Map<String, Notation> dateOrders) {}

  /// The columns that the files say they have, or that their rows show. What the user may not
  /// expect of them goes to `notes`.
  List<Field> detect(List<String> notes);

  Work read(List<Field> fields);

  static LoadFiles of(BlobStore store, List<StoredFile> files, LoadRequest request) {
    TypeChoices types = request.types();
    return switch (request.format()) {
      case CSV -> new Csv(new CsvPlanner(store, request.csv(), PART_BYTES), files);
      case JSON ->
          new Json(
              new JsonPlanner(
                  store, files, PART_BYTES, request.csv().notations(), request.maxBadRecords()));
      case PARQUET ->
          new Typed(Lists.map(files, f -> ParquetPartReader.outline(store, f, types, PART_BYTES)));
      case AVRO ->
          new Typed(Lists.map(files, f -> AvroPartReader.outline(store, f, types, PART_BYTES)));
    };
  }

  private static Work plain(
      List<Field> fields, List<FilePart> parts, Map<String, Notation> dateOrders) {
    return new Work(
        Lists.map(fields, field -> new FileColumn(field, Notation.PLAIN)),
        Lists.map(parts, Split.OfFile::new),
        dateOrders);
  }

  final class Csv implements LoadFiles {
    private final CsvPlanner planner;
    private final List<StoredFile> files;
    private @Nullable CsvInput inferred;

    Csv(CsvPlanner planner, List<StoredFile> files) {
      this.planner = planner;
      this.files = files;
    }

    @Override
    public List<Field> detect(List<String> notes) {
      CsvInput input = planner.infer(files);
      inferred = input;
      notes.addAll(input.notes());
      return input.fields();
    }

    @Override
    public Work read(List<Field> fields) {
      CsvInput input =
          inferred != null && inferred.fields().equals(fields)
              ? inferred
              : planner.fit(files, fields);
      return new Work(input.columns(), Lists.map(input.parts(), Split.OfCsv::new), Map.of());
    }
  }

  record Json(JsonPlanner planner) implements LoadFiles {
    @Override
    public List<Field> detect(List<String> notes) {
      return planner.infer(notes);
    }

    @Override
    public Work read(List<Field> fields) {
      return plain(fields, planner.parts(), planner.dateOrders(fields));
    }
  }

  /// Parquet or Avro.
  record Typed(List<FileOutline> outlines) implements LoadFiles {
    @Override
    public List<Field> detect(List<String> notes) {
      return Fitting.union(Lists.map(outlines, FileOutline::fields));
    }

    @Override
    public Work read(List<Field> fields) {
      return plain(
          fields, outlines.stream().flatMap(file -> file.parts().stream()).toList(), Map.of());
    }
  }
}
