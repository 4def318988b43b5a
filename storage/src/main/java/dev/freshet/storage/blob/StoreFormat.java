package dev.freshet.storage.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/// The version of a store as a whole. A release that writes anything which an earlier one cannot
/// read first adds its number here.
///
///     format/VERSION     `format/1` holds the store's id, a random UUID as text
public final class StoreFormat {
  public static final String FOLDER = "format/";
  private static final int VERSION = 1;
  private static final Pattern KEY = Pattern.compile(FOLDER + "[0-9]{1,9}");

  private StoreFormat() {}

  /// Refuses a store that a later release has written to. This only reads.
  public static void requireReadable(BlobStore store) {
    int found =
        store.list(FOLDER).stream()
            .filter(KEY.asMatchPredicate())
            .mapToInt(key -> Integer.parseInt(key.substring(FOLDER.length())))
            .max()
            .orElse(VERSION);
    if (found > VERSION) {
      throw new FreshetException(
          Reason.NOT_IMPLEMENTED,
          "The store at %s is too new: it has format version %s, and this release reads up to %s. Use a later release"
              .formatted(store, found, VERSION));
    }
  }

  /// Comes before this release writes to a store.
  public static void mark(BlobStore store) {
    if (id(store).isEmpty()) {
      store.createIfAbsent(FOLDER + VERSION, UUID.randomUUID().toString().getBytes(UTF_8));
    }
  }

  /// What tells this store from others, once it is marked.
  public static Optional<String> id(BlobStore store) {
    return store.read(FOLDER + 1).map(text -> new String(text, UTF_8));
  }
}
