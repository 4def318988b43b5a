package dev.freshet.storage.segment;

import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Layout;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MappingsTest {
  @Test
  void aDeletedFileIsLetGoButNotTakenFromItsReader(@TempDir Path directory) {
    BlobStore store = new DirectoryStore(directory);
    Layout layout = Tables.plain(INT64);
    List<List<Object>> rows = List.of(Tables.row(7L));
    DataFile kept = Tables.write(store, layout, rows).getFirst();
    DataFile deleted = Tables.write(store, layout, rows).getFirst();
    Segments segments = new Segments(store);
    Segment cached = segments.open(kept);
    Segment inUse = segments.open(deleted);

    store.delete(deleted.key());
    segments.releaseDeleted();

    assertThat(segments.open(kept)).isSameAs(cached);
    assertThat(Tables.read(inUse, layout.columns())).isEqualTo(rows);
    assertThatThrownBy(() -> segments.open(deleted))
        .hasMessageContainingAll(deleted.key(), "retention window");
  }
}
