package dev.freshet.server.access;

import java.util.function.Supplier;

/// Who a request or a job acts for. Thread-safe, and no method blocks.
public final class User {
  /// Every caller of a server without authentication.
  public static final User ANONYMOUS = new User("anonymous", () -> AccessRole.ADMIN);

  private final String name;
  private final Supplier<AccessRole> role;

  User(String name, Supplier<AccessRole> role) {
    this.name = name;
    this.role = role;
  }

  public String name() {
    return name;
  }

  /// The role on every dataset, as it is now.
  public AccessRole role() {
    return role.get();
  }
}
