package dev.freshet.storage.catalog;

import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableColumn;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
  private static final DatasetName SHOP = new DatasetName("local", "shop");

  private BlobStore store;
  private Catalog catalog;

  @BeforeEach
  void createDataset(@TempDir Path directory) {
    store = new DirectoryStore(directory);
    catalog = new Catalog(store);
    change(SHOP, t -> t.createDataset(Metadata.NONE));
  }

  @Test
  void transactionReadsItsOwnWritesAndCommitsAllOrNothing() {
    Dataset before = catalog.dataset(SHOP).orElseThrow();
    DataFile file = new DataFile("a", 1, 2);
    Consumer<Transaction> work =
        t -> {
          t.append(createTable(t, "orders").id(), List.of(file));
          assertThat(((Entity.Table) t.find("orders").orElseThrow()).files()).containsExactly(file);
        };
    assertRefused(work.andThen(t -> t.drop("typo")), Reason.NOT_FOUND, "Table local:shop.typo");
    assertThat(new Catalog(store).dataset(SHOP).orElseThrow().entities()).isEmpty();

    change(SHOP, work);
    assertThat(new Catalog(store).dataset(SHOP).orElseThrow().find("orders")).isPresent();
    assertThat(before.entities()).isEmpty();
  }

  @Test
  void refusesWhatBigQueryRefuses() {
    change(SHOP, t -> createTable(t, "étudiant-01 表"));
    assertRefused(t -> t.createDataset(Metadata.NONE), Reason.DUPLICATE, "Dataset local:shop");
    assertRefused(t -> createTable(t, "étudiant-01 表"), Reason.DUPLICATE, "Already Exists: Table");
    assertRefused(t -> t.dropDataset(false), Reason.RESOURCE_IN_USE, "still in use");
    assertRefused(t -> createTable(t, "../x"), Reason.INVALID, "Invalid table ID \"../x\"");
    assertRefused(t -> createTable(t, "é".repeat(513)), Reason.INVALID, "1024 bytes");
    assertRefused(t -> createTable(t, "t", "a", "A"), Reason.INVALID, "Field A already exists");
    assertRefused(t -> createTable(t, "t", "_partitiontime"), Reason.INVALID, "is reserved");
    DatasetName bad = new DatasetName("local", "../a-b");
    assertThat(catalog.dataset(bad)).isEmpty();
    assertThatThrownBy(() -> change(bad, t -> t.createDataset(Metadata.NONE)))
        .hasMessageStartingWith("Invalid dataset ID");
    assertThatThrownBy(() -> change(bad, t -> createTable(t, "t")))
        .hasMessage("Not found: Dataset local:../a-b");
  }

  @Test
  void rowsNeverLandInATableThatReplacedTheirs() {
    String id = catalog.update(SHOP, t -> createTable(t, "orders")).id();
    change(SHOP, t -> t.drop("orders"));
    change(SHOP, t -> createTable(t, "orders"));
    assertRefused(
        t -> t.append(id, List.of(new DataFile("a", 1, 2))), Reason.NOT_FOUND, "or replaced");
  }

  @Test
  void droppedDatasetCanBeMadeAgainEmpty() {
    change(SHOP, t -> createTable(t, "orders"));
    change(SHOP, t -> t.dropDataset(true));
    assertThat(new Catalog(store).dataset(SHOP)).isEmpty();
    Metadata metadata = new Metadata("again", null, "EU", Map.of("team", "a"));
    change(SHOP, t -> t.createDataset(metadata));
    Dataset again = new Catalog(store).dataset(SHOP).orElseThrow();
    assertThat(again.entities()).isEmpty();
    assertThat(again.metadata()).isEqualTo(metadata);
  }

  @Test
  void namesThatDifferInCaseOrOnlyAtTheEndGetKeysOfTheirOwn() {
    for (DatasetName name :
        List.of(
            new DatasetName("local", "SHOP"),
            new DatasetName("..", "shop"),
            new DatasetName("local", "x".repeat(1023) + "a"),
            new DatasetName("local", "x".repeat(1023) + "b"))) {
      change(name, t -> t.createDataset(Metadata.NONE));
    }
    assertThat(store.list("")).hasSize(5).allSatisfy(key -> assertThat(key).isLowerCase());
  }

  private void assertRefused(Consumer<Transaction> work, Reason reason, String message) {
    assertThatThrownBy(() -> change(SHOP, work))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            FreshetException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }

  private void change(DatasetName name, Consumer<Transaction> work) {
    catalog.update(
        name,
        transaction -> {
          work.accept(transaction);
          return null;
        });
  }

  private static Entity.Table createTable(Transaction transaction, String name, String... columns) {
    List<TableColumn> all =
        IntStream.range(0, columns.length)
            .mapToObj(i -> new TableColumn(i, Field.of(columns[i], INT64)))
            .toList();
    return transaction.createTable(name, new Layout(all, null, List.of()), Metadata.NONE);
  }
}
