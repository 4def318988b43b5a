package dev.freshet.storage.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// The rows that a load passes over, up to `maxBadRecords`.
///
/// Each part's reader leaves its own in the store, under a key made from the part, so a part that
/// is read twice counts once.
public final class BadRows {
  private static final int MAX_MESSAGES = 10;
  private static final String SEPARATOR = "\0";

  private final long limit;
  private final List<String> messages = new ArrayList<>();
  private long count;

  public BadRows(long limit) {
    this.limit = limit;
  }

  /// The bad rows of all parts.
  ///
  /// @throws FreshetException if together they are too many
  public static BadRows gather(BlobStore store, ReadOptions options) {
    BadRows all = new BadRows(options.maxBadRecords());
    for (String key : store.list(options.reports())) {
      List<String> report =
          List.of(new String(store.read(key).orElseThrow(), UTF_8).split(SEPARATOR, -1));
      all.add(Long.parseLong(report.getFirst()), report.subList(1, report.size()));
    }
    return all;
  }

  /// Counts a row, and fails if it is one too many.
  void add(FreshetException problem) {
    if (limit == 0) {
      throw problem;
    }
    add(1, List.of(problem.getMessage().replace(SEPARATOR, "\\0")));
  }

  private void add(long rows, List<String> causes) {
    count += rows;
    causes.stream().limit(MAX_MESSAGES - messages.size()).forEach(messages::add);
    if (count > limit) {
      throw FreshetException.invalid(
          "There are more bad rows than the %s that maxBadRecords allows. %s"
              .formatted(limit, messages.getFirst()));
    }
  }

  /// Leaves these for [#gather], as the bad rows of the part at `start` of a stored file.
  public void report(BlobStore store, ReadOptions options, String fileKey, long start) {
    if (count > 0) {
      String file = fileKey.substring(fileKey.lastIndexOf('/') + 1);
      String key = String.format(Locale.ROOT, "%s%s-%015d", options.reports(), file, start);
      String text = count + SEPARATOR + String.join(SEPARATOR, messages);
      store.createIfAbsent(key, text.getBytes(UTF_8));
    }
  }

  public long count() {
    return count;
  }

  /// What was wrong with the first few.
  public List<String> messages() {
    return List.copyOf(messages);
  }
}
