package dev.freshet.storage.segment;

import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.upkeep.Upkeep;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Opens the stores that released formats wrote. Their bytes never change, and neither may the
/// values expected here, or the ones that [RandomData] makes from these seeds.
class ReleasedStoreTest {
  private static final int ROWS = 300;
  private static final Metadata NOTES = new Metadata("Déjà vu", "Shop", "EU", Map.of("a", "b"));
  private static final Field SKU = new Field("sku", STRING, true, 8, 0, List.of(), "Stock code");
  private static final Field PRICE = new Field("price", NUMERIC, false, 9, 2, List.of(), null);
  private static final StructType ITEM =
      new StructType(
          List.of(new StructType.Field("sku", STRING), new StructType.Field("price", NUMERIC)));
  private static final Field ITEMS =
      new Field("items", new ArrayType(ITEM), false, 0, 0, List.of(SKU, PRICE), null);

  static final Layout SCALARS = Tables.plain(Arrays.copyOf(ScalarType.values(), 10));
  static final Layout BY_DAY =
      new Layout(
          List.of(
              new TableColumn(1, Field.of("day", DATE)),
              new TableColumn(3, Field.of("best", ITEM)),
              new TableColumn(4, ITEMS),
              new TableColumn(2, SKU)),
          new Partitioning.ByTime(1, Partitioning.Unit.DAY),
          List.of(2));
  static final Layout BY_RANGE =
      new Layout(Tables.columns(INT64), new Partitioning.ByRange(10, 0, 100, 10), List.of());

  private static final List<Object> TEA = Tables.row("tea", new BigDecimal("2.5"));
  static final List<List<Object>> DAY_ROWS =
      List.of(
          Tables.row(null, null, List.of(), "none"),
          Tables.row(LocalDate.of(2024, 2, 29), TEA, List.of(TEA, Tables.row("jam", null)), "a"),
          Tables.row(LocalDate.of(2024, 2, 29), Tables.row(null, null), List.of(TEA), "b"),
          Tables.row(LocalDate.of(1, 1, 1), TEA, List.of(), "early"));
  static final List<List<Object>> RANGE_ROWS = List.of(Tables.row(5L), Tables.row(42L));
  static final Entity.View VIEW =
      new Entity.View(
          Tables.DATASET.table("skus"),
          "SELECT sku FROM by_day",
          List.of(Field.of("code", STRING)),
          Tables.DATASET,
          NOTES,
          true);

  @TempDir Path copy;

  /// The rows of the file of `scalars` that is in one shape.
  static List<List<Object>> scalarRows(IntegerEncoding shape) {
    Random random = new Random(shape.ordinal());
    double nullShare = shape == IntegerEncoding.CONSTANT ? 0 : 0.02;
    List<List<Object>> columns =
        SCALARS.columns().stream()
            .map(column -> RandomData.values(column.type(), shape, ROWS, nullShare, random))
            .toList();
    return IntStream.range(0, ROWS)
        .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
        .toList();
  }

  @Test
  void versionOneOpensWhole() throws IOException {
    BlobStore store = copyOf(Path.of("src/test/resources/store-v1"));
    Segments segments = new Segments(store);
    Dataset dataset = new Catalog(store).dataset(Tables.DATASET).orElseThrow();
    assertThat(dataset.version()).isEqualTo(104);
    assertThat(dataset.metadata()).isEqualTo(NOTES);
    assertThat(dataset.entities().stream().map(entity -> entity.name().table()))
        .containsExactly("by_day", "by_range", "scalars", "skus");
    Entity view = dataset.find("skus").orElseThrow();
    assertThat(view).isEqualTo(VIEW.with(VIEW.name(), NOTES, view.times()));
    assertThat(new Catalog(store).dataset(new DatasetName("local", "Dropped"))).isEmpty();

    Segment byDay = segments.open(files(dataset, "by_day", BY_DAY).getFirst());
    assertThat(Tables.read(byDay, BY_DAY.columns())).isEqualTo(DAY_ROWS);
    assertThat(byDay.partitioning()).isEqualTo(BY_DAY.partitioning());
    assertThat(IntStream.range(0, 3).mapToObj(byDay::partition))
        .containsExactly("__NULL__", "20240229", "__UNPARTITIONED__");
    ColumnStatistics skus = byDay.statistics(BY_DAY.columns().get(3));
    assertThat(Tables.boxed(skus.min())).containsExactly("none", "a", "early");
    assertThat(Tables.boxed(skus.max())).containsExactly("none", "b", "early");
    assertThat(skus.logicalBytes()).containsExactly(6, 6, 7);

    List<DataFile> ranges = files(dataset, "by_range", BY_RANGE);
    Segment byRange = segments.open(ranges.getFirst());
    assertThat(Tables.read(byRange, BY_RANGE.columns())).isEqualTo(RANGE_ROWS);
    assertThat(Tables.boxed(byRange.statistics(BY_RANGE.columns().getFirst()).sum()))
        .containsExactly(new BigDecimal(5), new BigDecimal(42));
    assertThat(segments.distinctValues(ranges, BY_RANGE.columns().getFirst())).isEqualTo(2);

    List<DataFile> scalars = files(dataset, "scalars", SCALARS);
    assertThat(scalars).hasSize(6);
    for (int shape = 0; shape < scalars.size(); shape++) {
      assertThat(Tables.read(segments.open(scalars.get(shape)), SCALARS.columns()))
          .isEqualTo(scalarRows(IntegerEncoding.values()[shape]));
    }
  }

  @Test
  void versionOneCanBeCompactedAndCleanedUp() throws IOException {
    BlobStore store = copyOf(Path.of("src/test/resources/store-v1"));
    Dataset old = new Catalog(store).dataset(Tables.DATASET).orElseThrow();
    Instant[] now = {Instant.ofEpochMilli(old.timeMillis())};
    Upkeep upkeep =
        new Upkeep(new Catalog(store, () -> now[0], Runnable::run), new Segments(store));
    upkeep.optimize((Entity.Table) old.find("scalars").orElseThrow(), () -> {});
    for (int round = 0; round < 2; round++) {
      now[0] = now[0].plus(Duration.ofDays(2));
      upkeep.cleanUp(Tables.DATASET);
    }

    Dataset dataset = new Catalog(store).dataset(Tables.DATASET).orElseThrow();
    assertThat(store.list(StoreKeys.dataFolder(Tables.DATASET))).hasSize(3);
    Segment scalars = new Segments(store).open(files(dataset, "scalars", SCALARS).getFirst());
    assertThat(Tables.read(scalars, SCALARS.columns()))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(IntegerEncoding.values()).flatMap(it -> scalarRows(it).stream()).toList());
  }

  @Test
  void versionTwoOpensWhole() throws IOException {
    VersionTwoStore.check(copyOf(Path.of("src/test/resources/store-v2")));
  }

  /// `-Dfixture=DIR`, for a folder that does not exist, keeps the store as a new version's fixture.
  @Test
  void whatThisVersionWritesOpensWhole() {
    BlobStore store = new DirectoryStore(Path.of(System.getProperty("fixture", copy.toString())));
    VersionTwoStore.write(store);
    VersionTwoStore.check(store);
  }

  private static List<DataFile> files(Dataset dataset, String name, Layout layout) {
    Entity.Table table = (Entity.Table) dataset.find(name).orElseThrow();
    assertThat(table.layout()).isEqualTo(layout);
    assertThat(table.metadata()).isEqualTo(NOTES);
    return table.files();
  }

  /// Opening a store writes to its directory.
  private BlobStore copyOf(Path fixture) throws IOException {
    try (Stream<Path> paths = Files.walk(fixture)) {
      for (Path path : paths.toList()) {
        Files.copy(path, copy.resolve("store").resolve(fixture.relativize(path)));
      }
    }
    return new DirectoryStore(copy.resolve("store"));
  }
}
