package dev.freshet.server.access;

import dev.freshet.storage.error.FreshetException;
import java.util.Locale;

/// What a user may do to one dataset, or to all. Each role includes those before it.
public enum AccessRole {
  NONE,
  READER,
  WRITER,
  ADMIN;

  public static AccessRole named(String name) {
    try {
      return valueOf(name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException _) {
      throw FreshetException.invalid("A role is none, reader, writer or admin, not " + name);
    }
  }

  public boolean includes(AccessRole other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
