package dev.freshet.server.result;

import dev.freshet.server.access.User;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.TableName;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The names of result tables: `anonMILLIS_RANDOM`, then `_N` for the Nth result of a pack, and
/// last the tag of their user.
final class ResultNames {
  private static final Pattern NAME =
      Pattern.compile("(anon(\\d{1,18})_[0-9a-f]{32})(_\\d+)?(?:_u[0-9a-f]{32})?");

  private ResultNames() {}

  static String create(long nowMillis) {
    return "anon" + nowMillis + "_" + UUID.randomUUID().toString().replace("-", "");
  }

  static TableName owned(DatasetName dataset, String name, User owner) {
    return dataset.table(name + "_" + owner.tag());
  }

  /// When a name was made up. One that is not of this form counts as ancient.
  static long millis(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches() ? Long.parseLong(parts.group(2)) : 0;
  }

  static Optional<String> pack(TableName table) {
    Matcher parts = NAME.matcher(table.table());
    return StoredResults.isResult(table) && parts.matches() && parts.group(3) != null
        ? Optional.of(parts.group(1))
        : Optional.empty();
  }
}
