package dev.freshet.replicate.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/// Offsets in memory, starting from the one that the dataset has committed.
public final class StartingOffset extends MemoryOffsetBackingStore {
  static final String SETTING = "offset.storage.start";

  private byte[] start = new byte[0];

  @Override
  public void configure(WorkerConfig config) {
    start = String.valueOf(config.originals().get(SETTING)).getBytes(UTF_8);
  }

  @Override
  public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> keys) {
    executor.execute(() -> keys.forEach(key -> data.putIfAbsent(key, ByteBuffer.wrap(start))));
    return super.get(keys);
  }

  @Override
  public Set<Map<String, Object>> connectorPartitions(String connector) {
    return Set.of();
  }
}
