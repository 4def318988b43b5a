package dev.freshet.storage.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.format.CsvOptions.Matching;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import java.lang.foreign.MemorySegment;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Reads files held in memory, with the options of `freshet load` unless a test changes them.
final class CsvFixture implements BlobStore {
  private final Map<String, byte[]> files = new LinkedHashMap<>();

  boolean autodetect = true;
  Character delimiter;
  char quote = '"';
  String nullMarker = "";
  boolean quotedNewlines = true;
  Integer leadingRows;
  Matching matching = Matching.NAME;
  Set<Notation> notations = Set.of();
  Slack slack = Slack.NONE;
  long maxBadRows;
  BadRows bad;
  long partBytes = 16;
  ZoneId zone = ZoneOffset.UTC;

  record Table(String schema, List<List<Object>> rows, List<String> notes) {
    @Override
    public String toString() {
      return schema + " " + rows;
    }
  }

  /// Reads texts as `1.csv`, `2.csv` and so on, into a new table.
  Table infer(String... texts) {
    return into(List.of(), texts);
  }

  Table into(List<Field> fields, String... texts) {
    files.clear();
    for (String text : texts) {
      createIfAbsent(files.size() + 1 + ".csv", text.getBytes(UTF_8));
    }
    return load(fields);
  }

  Table load(List<Field> fields) {
    CsvOptions options =
        new CsvOptions(
            autodetect,
            delimiter,
            quote,
            List.of(nullMarker),
            quotedNewlines,
            leadingRows,
            matching,
            notations,
            slack,
            maxBadRows);
    CsvPlanner planner = new CsvPlanner(this, options, partBytes);
    List<StoredFile> stored = files.keySet().stream().map(key -> new StoredFile(key, key)).toList();
    CsvInput input = fields.isEmpty() ? planner.infer(stored) : planner.fit(stored, fields);
    bad = new BadRows(maxBadRows);
    List<List<Object>> rows = new ArrayList<>();
    for (CsvPart part : input.parts()) {
      CsvPartReader reader = new CsvPartReader(this, part, input.columns(), zone, bad);
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        for (int row = 0; row < batch.size(); row++) {
          rows.add(batch.row(row));
        }
      }
    }
    String schema =
        input.fields().stream()
            .map(f -> f.name() + " " + f.type())
            .collect(Collectors.joining(", "));
    return new Table(schema, rows, input.notes());
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    return files.putIfAbsent(key, content) == null;
  }

  @Override
  public Blob open(String key) {
    MemorySegment bytes = MemorySegment.ofArray(files.get(key));
    return new Blob() {
      @Override
      public long size() {
        return bytes.byteSize();
      }

      @Override
      public MemorySegment read(long offset, long length) {
        return bytes.asSlice(offset, length);
      }
    };
  }

  @Override
  public BlobOutput create(String key) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Optional<byte[]> read(String key) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<String> list(String prefix) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void delete(String key) {
    throw new UnsupportedOperationException();
  }
}
