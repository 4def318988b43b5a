package dev.freshet.sql.planning.pruning;

import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Batch;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A table in the middle of a change of partitioning. Each file has the rows 0 to 39.
class MixedFilesTest {
  private static final DatasetName DATASET = new DatasetName("p", "d");
  private static final Expr.Column N = new Expr.Column(0, INT64);
  private static final Layout PLAIN =
      new Layout(List.of(new TableColumn(1, Field.of("n", INT64))), null, List.of());
  private static final Layout BY_TENS =
      PLAIN.withPartitioning(new Partitioning.ByRange(1, 0, 40, 10));
  private static final Layout BY_FIVES =
      PLAIN.withPartitioning(new Partitioning.ByRange(1, 0, 40, 5));

  private Segments segments;
  private Scan scan;

  @BeforeEach
  void write(@TempDir Path directory) {
    segments = new Segments(new DirectoryStore(directory));
    List<DataFile> files = List.of(file(BY_TENS), file(BY_FIVES), file(PLAIN));
    Map<DataFile, Positions> masks =
        Map.of(files.get(0), Positions.of(0, 12).union(Positions.range(20, 30)));
    Entity.Table table =
        new Entity.Table("id", DATASET.table("t"), BY_TENS, Metadata.NONE, files)
            .withFiles(files, masks);
    scan = new Scan(table, List.of(N), PLAIN.columns(), 1);
  }

  @Test
  void eachFileIsPrunedByItsOwnRangesAndMisplacedRowsAreBilledOnlyIfRead() {
    List<SegmentSplit> splits = splits(Operators.EQUAL, 11);
    assertThat(splits)
        .extracting(
            SegmentSplit::fileIndex,
            SegmentSplit::firstRow,
            SegmentSplit::rows,
            SegmentSplit::deleted)
        .containsExactly(
            tuple(0, 10, 10, Positions.of(12)),
            tuple(1, 10, 5, Positions.NONE),
            tuple(2, 0, 40, Positions.NONE));
    ScanBill bill = new ScanBill(segments);
    bill.add(scan, splits);
    assertThat(bill.bytesProcessed()).isEqualTo(8 * (9 + 5 + 40));
    assertThat(List.of(bill.partitionsScanned(), bill.partitionsTotal())).containsExactly(2, 4);
  }

  @Test
  void neighboursMakeOneSplitUnlessADeletedRangeLiesBetween() {
    assertThat(splits(Operators.GREATER, 4))
        .extracting(SegmentSplit::fileIndex, SegmentSplit::firstRow, SegmentSplit::rows)
        .containsExactly(tuple(0, 0, 20), tuple(0, 30, 10), tuple(1, 5, 35), tuple(2, 0, 40));
  }

  private List<SegmentSplit> splits(String operator, long value) {
    return new Pruner(segments, Environment.of(ZoneOffset.UTC, Instant.EPOCH))
        .splits(scan, Expressions.test(operator, N, new Expr.Literal(value, INT64)));
  }

  private DataFile file(Layout layout) {
    TableWriter writer = new TableWriter(segments.store(), DATASET, layout);
    writer.append(Batch.of(List.of(INT64), LongStream.range(0, 40).mapToObj(List::of).toList()));
    return writer.finish().getFirst();
  }
}
