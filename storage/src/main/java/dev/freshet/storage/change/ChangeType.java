package dev.freshet.storage.change;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ValueText;

/// What a row does to its table.
public enum ChangeType {
  /// Adds the row whatever its key, as one with no `_CHANGE_TYPE` does.
  INSERT,
  /// Replaces every row with its key.
  UPSERT,
  /// Removes every row with its key.
  DELETE;

  /// Reads a `_CHANGE_TYPE`.
  public static ChangeType parse(String text) {
    if (text.equalsIgnoreCase("UPSERT")) {
      return UPSERT;
    }
    if (text.equalsIgnoreCase("DELETE")) {
      return DELETE;
    }
    throw FreshetException.invalid(
        "Invalid _CHANGE_TYPE '" + ValueText.excerpt(text) + "': expected UPSERT or DELETE");
  }
}
