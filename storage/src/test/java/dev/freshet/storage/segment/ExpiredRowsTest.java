package dev.freshet.storage.segment;

import static dev.freshet.storage.type.ScalarType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Partitioning;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

class ExpiredRowsTest {
  private static final Instant ANCIENT = Instant.parse("1959-12-31T23:00:00Z");
  private static final Instant END_OF_FIRST = Instant.parse("2024-03-01T23:59:59.999999Z");
  private static final Instant START_OF_SECOND = Instant.parse("2024-03-02T00:00:00Z");
  private static final Instant DISTANT = Instant.parse("2160-01-01T00:00:00Z");

  @ParameterizedTest
  @NullSource
  @EnumSource(Partitioning.Unit.class)
  void aDayExpiresAfterItsEndHoweverItsFileWasPartitioned(
      Partitioning.Unit writtenBy, @TempDir Path directory) {
    BlobStore store = new DirectoryStore(directory);
    Layout plain = Tables.plain(TIMESTAMP);
    List<List<Object>> rows =
        Stream.of(null, ANCIENT, END_OF_FIRST, START_OF_SECOND, DISTANT)
            .map(time -> Tables.row(time))
            .toList();
    Partitioning old = writtenBy == null ? null : new Partitioning.ByTime(10, writtenBy);
    Entity.Table table =
        new Entity.Table(
            "id",
            Tables.DATASET.table("t"),
            plain.withPartitioning(new Partitioning.ByTime(10, Partitioning.Unit.DAY)),
            Metadata.NONE.with(Option.PARTITION_EXPIRATION_MILLIS, Duration.ofHours(6).toMillis()),
            Tables.write(store, plain.withPartitioning(old), rows));

    Segments segments = new Segments(store);
    Instant due = Instant.parse("2024-03-02T06:00:00Z");
    assertThat(ExpiredRows.of(segments, table, due.minusMillis(1))).isEmpty();
    assertThat(
            TableRows.of(segments, ExpiredRows.hide(segments, table, due))
                .read(plain.columns(), 0, rows.size())
                .stream()
                .flatMap(batch -> Tables.boxed(batch.column(0)).stream()))
        .containsExactlyInAnyOrder(null, ANCIENT, START_OF_SECOND, DISTANT);
  }
}
