package dev.freshet.server.writestream;

import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.DataFile;
import java.util.stream.Stream;

/// The rows that streams have acknowledged and that are in no table yet.
public final class HeldRows {
  private HeldRows() {}

  public static Stream<DataFile> files(Dataset dataset, long now) {
    return dataset.positions().entrySet().stream()
        .filter(
            it ->
                it.getKey().startsWith(StoredStream.PREFIX)
                    && it.getValue().position().startsWith("{\"tableId\""))
        .map(it -> StoredStream.of(it.getKey(), it.getValue()).state())
        .filter(state -> !state.hasExpired(now))
        .flatMap(state -> state.staged().stream());
  }
}
