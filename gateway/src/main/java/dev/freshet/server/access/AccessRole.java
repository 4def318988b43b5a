package dev.freshet.server.access;

import java.util.Locale;

/// What a user may do to one dataset, or to all. Each role includes those before it.
public enum AccessRole {
  NONE,
  READER,
  WRITER,
  ADMIN;

  public boolean includes(AccessRole other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
