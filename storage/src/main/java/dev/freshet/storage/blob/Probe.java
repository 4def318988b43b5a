package dev.freshet.storage.blob;

import dev.freshet.storage.error.FreshetException;
import java.util.Arrays;
import java.util.UUID;

/// A new, short-lived object, by which a node tests its store. Closing it deletes it.
///
/// Whoever can see it has this very store: no copy made earlier holds it.
public final class Probe implements AutoCloseable {
  public static final String PREFIX = "probe-";
  private static final byte[] FIRST = {1};
  private static final byte[] SECOND = {2};

  private final BlobStore store;
  private final UUID id = UUID.randomUUID();

  public Probe(BlobStore store) {
    this.store = store;
    if (!store.createIfAbsent(key(id), FIRST)) {
      throw unfit(store, "it said that a new key was taken");
    }
  }

  /// Refuses a store on which two writers could both think that they had committed.
  public static void requireCreateIfAbsent(BlobStore store) {
    // Reading first finds a mistyped bucket, which some servers would create on a write.
    store.read(key(UUID.randomUUID()));
    try (Probe probe = new Probe(store)) {
      String key = key(probe.id);
      if (store.createIfAbsent(key, SECOND)) {
        throw unfit(store, "it let a second writer replace an object, ignoring If-None-Match");
      }
      if (!Arrays.equals(store.read(key).orElse(null), FIRST)) {
        throw unfit(store, "it did not give back what the first writer wrote");
      }
    }
  }

  public static boolean isIn(BlobStore store, UUID id) {
    return store.read(key(id)).isPresent();
  }

  public UUID id() {
    return id;
  }

  @Override
  public void close() {
    store.delete(key(id));
  }

  private static String key(UUID id) {
    return PREFIX + id;
  }

  private static FreshetException unfit(BlobStore store, String evidence) {
    return FreshetException.invalid(
        "The store at %s does not honour create-if-absent, so commits could be lost: %s"
            .formatted(store, evidence));
  }
}
