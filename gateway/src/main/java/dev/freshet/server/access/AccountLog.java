package dev.freshet.server.access;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.StoredJson;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// The [Accounts] in the store. Each change creates the next version, if nobody else has, so nodes
/// agree through the store alone. Versions are never deleted. Thread-safe.
///
///     key   access/VERSION.accounts, counted from 1 in 12 digits
///     file  an Envelope "FACC", version 1, of the JSON of the Accounts
final class AccountLog {
  private static final Envelope FORMAT = new Envelope("FACC", 1);
  private static final String FOLDER = "access/";
  private static final String SUFFIX = ".accounts";
  private static final int MAX_ATTEMPTS = 20;

  private final BlobStore store;
  private long version;
  private volatile Accounts current = Accounts.NONE;

  AccountLog(BlobStore store) {
    this.store = store;
    List<String> keys =
        store.list(FOLDER).stream()
            .filter(key -> key.matches(FOLDER + "\\d{12}" + SUFFIX))
            .toList();
    if (!keys.isEmpty()) {
      version = Long.parseLong(keys.getLast().replaceAll("\\D", "")) - 1;
    }
    refresh();
  }

  /// As last read. This alone does not block.
  Accounts current() {
    return current;
  }

  synchronized void refresh() {
    for (Optional<Accounts> next = read(version + 1); next.isPresent(); next = read(version + 1)) {
      current = next.get();
      version++;
    }
  }

  synchronized void update(UnaryOperator<Accounts> change) {
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      refresh();
      Accounts next = change.apply(current);
      if (store.createIfAbsent(key(version + 1), FORMAT.wrap(StoredJson.write(next)))) {
        current = next;
        version++;
        return;
      }
    }
    throw new FreshetException(
        Reason.RATE_LIMIT_EXCEEDED,
        "Exceeded rate limits: other gateways keep changing the tokens and roles");
  }

  private Optional<Accounts> read(long number) {
    String key = key(number);
    return store
        .read(key)
        .map(file -> StoredJson.read(key, FORMAT.unwrap(key, 0, file), Accounts.class));
  }

  private static String key(long number) {
    return String.format(Locale.ROOT, "%s%012d%s", FOLDER, number, SUFFIX);
  }
}
