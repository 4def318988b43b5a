package dev.freshet.storage.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.StoreFormat;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.StoreKeys;
import java.util.Arrays;
import java.util.Optional;

/// The objects that tell a copy from a store in use.
///
///     copy-of       the id of its source, as text. No node serves a store that has this
///     copy-whole    empty: a backup has run to its end here at least once
public final class CopyMarks {
  static final String SOURCE = "copy-of";
  static final String WHOLE = "copy-whole";

  private CopyMarks() {}

  /// Refuses a store on which no node may start. This only reads.
  public static void requireServable(BlobStore store) {
    StoreFormat.requireReadable(store);
    if (has(store, SOURCE)) {
      throw FreshetException.invalid(
          unfinished(store)
              .orElse(store + " is a backup. Make a store of it with `freshet restore`"));
    }
  }

  static void requireStore(BlobStore store) {
    StoreFormat.requireReadable(store);
    if (StoreFormat.id(store).isEmpty() && store.folders(StoreKeys.PROJECTS).isEmpty()) {
      throw FreshetException.invalid("There is no store at " + store);
    }
  }

  static Optional<String> unfinished(BlobStore store) {
    return has(store, SOURCE) && !has(store, WHOLE)
        ? Optional.of("The backup or restore to " + store + " has not finished. Run it again")
        : Optional.empty();
  }

  /// Makes `to` a copy of `from` that is yet to be filled, unless it is one already.
  static void claim(BlobStore from, BlobStore to) {
    StoreFormat.requireReadable(to);
    byte[] source = StoreFormat.id(from).orElse(from.toString()).getBytes(UTF_8);
    if (to.list("").isEmpty()) {
      to.createIfAbsent(SOURCE, source);
    }
    if (!Arrays.equals(to.read(SOURCE).orElse(null), source)) {
      throw FreshetException.invalid(
          "%s is not empty, and is no earlier copy of %s. Name a new place".formatted(to, from));
    }
    StoreFormat.mark(to);
  }

  static boolean has(BlobStore store, String mark) {
    return store.read(mark).isPresent();
  }
}
