package dev.freshet.server.result;

import dev.freshet.server.access.User;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Takes one result's rows, in order: into memory while they are few, and then into segments.
public final class ResultWriter implements AutoCloseable {
  private static final long MAX_SMALL_BYTES = 512 << 10;
  private static final long MAX_BUFFER_BYTES = 4 << 20;

  private final ResultPacks packs;
  private final ResultTables tables;
  private final DatasetName dataset;
  private final User owner;
  private final List<Field> fields;
  private final InstantSource clock;
  private final BatchBuilder first;
  private @Nullable TableWriter segments;
  private long bytes;

  ResultWriter(
      ResultPacks packs,
      ResultTables tables,
      DatasetName dataset,
      User owner,
      List<Field> fields,
      InstantSource clock) {
    this.packs = packs;
    this.tables = tables;
    this.dataset = dataset;
    this.owner = owner;
    this.fields = fields;
    this.clock = clock;
    first = new BatchBuilder(fields.stream().map(Field::type).toList());
  }

  public void append(Batch slice) {
    Batch rows = slice.copy(); // A slice may keep far more alive than its own rows.
    bytes += rows.retainedBytes();
    if (bytes > ResultTables.MAX_BYTES) {
      throw FreshetException.resourcesExceeded(
          "a stored result has at most %d GiB. Stream it from /v1/query, or name a destination table"
              .formatted(ResultTables.MAX_BYTES >> 30));
    }
    if (bytes <= MAX_SMALL_BYTES) {
      first.appendAll(rows);
      return;
    }
    TableWriter writer = segments();
    writer.append(rows);
    if (writer.retainedBytes() > MAX_BUFFER_BYTES) {
      writer.flush();
    }
  }

  /// The table that now has the rows.
  public TableName finish() {
    Optional<TableName> small =
        segments == null
            ? packs.add(dataset, owner, new SmallResult(fields, first.build().copy()))
            : Optional.empty();
    return small.orElseGet(this::commit);
  }

  private TableName commit() {
    TableName name = ResultNames.owned(dataset, ResultNames.create(clock.millis()), owner);
    tables.commit(name, fields, segments().finish());
    return name;
  }

  private TableWriter segments() {
    if (segments == null) {
      segments = tables.writer(dataset, fields);
      segments.append(first.build());
    }
    return segments;
  }

  /// Discards an unfinished result.
  @Override
  public void close() {
    if (segments != null) {
      segments.abort();
    }
  }
}
