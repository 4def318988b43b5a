package dev.freshet.storage.upkeep;

import static dev.freshet.storage.upkeep.Shop.DATASET;
import static dev.freshet.storage.upkeep.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.catalog.SenderPosition;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  @Test
  void aTombstoneLastsTwoDaysAndWhileASenderHoldsIt() {
    Shop shop = new Shop();
    shop.change(List.of(order(1, 0, 0), shop.tombstone(2, 0)));
    shop.pass(Duration.ofHours(30));
    shop.change(List.of(shop.tombstone(3, 0)));
    shop.upkeep.optimize(shop.table(), () -> {});
    assertThat(keysAfter(shop, Duration.ofHours(17))).containsExactlyInAnyOrder(1L, 2L, 3L);

    shop.update(t -> t.setPosition("backfill", new SenderPosition(1, "", true)));
    assertThat(keysAfter(shop, Duration.ofHours(2))).containsExactlyInAnyOrder(1L, 2L, 3L);
    shop.update(t -> t.setPosition("backfill", new SenderPosition(1, "", false)));
    assertThat(keysAfter(shop, Duration.ofHours(2))).containsExactlyInAnyOrder(1L, 3L);
  }

  @Test
  void aPartitionIsDeletedThatLongAfterItsEnd() {
    Layout layout =
        new Layout(
            List.of(new TableColumn(0, Field.of("day", ScalarType.DATE))),
            new Partitioning.ByTime(0, Partitioning.Unit.DAY),
            List.of());
    long sixHours = Duration.ofHours(6).toMillis();
    Shop shop = new Shop(layout, Metadata.NONE.with(Option.PARTITION_EXPIRATION_MILLIS, sixHours));
    LocalDate day = LocalDate.ofInstant(shop.now, ZoneOffset.UTC);
    LocalDate next = day.plusDays(1);
    TableWriter writer = new TableWriter(shop.store, DATASET, layout);
    writer.append(Batch.of(List.of(ScalarType.DATE), List.of(List.of(day), List.of(next))));
    List<DataFile> files = writer.finish();
    shop.update(t -> t.append(shop.table().id(), files));

    shop.now = next.atTime(5, 59).toInstant(ZoneOffset.UTC);
    shop.upkeep.cleanUp(DATASET);
    assertThat(shop.table().liveRows()).isEqualTo(2);
    shop.pass(Duration.ofMinutes(1));
    shop.upkeep.cleanUp(DATASET);
    assertThat(shop.read(shop.table(), layout.columns())).containsExactly(List.of(next));
  }

  private static List<Object> keysAfter(Shop shop, Duration time) {
    shop.pass(time);
    shop.upkeep.cleanUp(DATASET);
    return List.copyOf(shop.rows(shop.table()).keySet());
  }
}
