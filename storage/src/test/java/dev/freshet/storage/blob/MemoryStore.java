package dev.freshet.storage.blob;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;

/// A store on the heap, in which a test can have something happen just before a chosen call.
public final class MemoryStore implements BlobStore {
  private final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();
  private Predicate<String> trigger = _ -> false;
  private Runnable event = () -> {};

  /// Runs `event` once, before the first call whose verb and key, as in `read a/b`, pass the test.
  public void before(Predicate<String> call, Runnable event) {
    this.trigger = call;
    this.event = event;
  }

  public long bytes() {
    return objects.values().stream().mapToLong(content -> content.length).sum();
  }

  @Override
  public BlobOutput create(String key) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    return new BlobOutput() {
      @Override
      public void write(byte[] bytes, int offset, int length) {
        content.write(bytes, offset, length);
      }

      @Override
      public void finish() {
        createIfAbsent(key, content.toByteArray());
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    call("create", key);
    return objects.putIfAbsent(key, content) == null;
  }

  @Override
  public Optional<byte[]> read(String key) {
    call("read", key);
    return Optional.ofNullable(objects.get(key));
  }

  @Override
  public Blob open(String key) {
    byte[] content = objects.get(key);
    if (content == null) {
      throw new UncheckedIOException(new FileNotFoundException(key));
    }
    return new Blob() {
      @Override
      public long size() {
        return content.length;
      }

      @Override
      public MemorySegment read(long offset, long length) {
        return MemorySegment.ofArray(content).asSlice(offset, length);
      }
    };
  }

  @Override
  public List<String> list(String prefix) {
    call("list", prefix);
    return List.copyOf(objects.subMap(prefix, prefix + Character.MAX_VALUE).keySet());
  }

  @Override
  public void delete(String key) {
    call("delete", key);
    objects.remove(key);
  }

  private void call(String verb, String key) {
    if (trigger.test(verb + " " + key)) {
      trigger = _ -> false;
      event.run();
    }
  }
}
