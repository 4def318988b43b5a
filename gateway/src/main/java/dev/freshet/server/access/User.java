package dev.freshet.server.access;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.type.ValueText;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/// Who a request or a job acts for. Thread-safe, and no method blocks.
public final class User {
  static final long NEVER = Long.MAX_VALUE;

  /// Every caller of a server without authentication.
  public static final User ANONYMOUS = new User("anonymous", () -> AccessRole.ADMIN, NEVER);

  /// Whoever has the token in the server's own file.
  public static final User ADMIN = new User("admin", () -> AccessRole.ADMIN, NEVER);

  private static final Pattern NAME = Pattern.compile("[\\w@.+'|:#=-]{1,254}");
  private static final int TAG_LENGTH = 32;

  private final String name;
  private final String tag;
  private final Supplier<AccessRole> role;
  private final long expiryMillis;

  /// `role` throws once the user's token is revoked.
  User(String name, Supplier<AccessRole> role, long expiryMillis) {
    this.name = name;
    this.tag = "u" + Secrets.hash(name).substring(0, TAG_LENGTH);
    this.role = role;
    this.expiryMillis = expiryMillis;
  }

  /// A name as it is stored. Only ASCII is let in, so that lower case makes no two users one.
  public static String checkName(String given) {
    String name = given.toLowerCase(Locale.ROOT);
    if (!NAME.matcher(given).matches()) {
      throw FreshetException.invalid(
          "Invalid user name '%s': expected up to 254 ASCII letters, digits and _@.+'|:#=-"
              .formatted(ValueText.excerpt(given)));
    }
    if (name.equals(ANONYMOUS.name) || name.equals(ADMIN.name)) {
      throw FreshetException.invalid("The user name " + name + " is reserved");
    }
    return name;
  }

  public static FreshetException unauthenticated(String why) {
    return new FreshetException(Reason.UNAUTHENTICATED, "Not authenticated: " + why);
  }

  public String name() {
    return name;
  }

  /// Stands for the user in the names of results, temporary tables and streams.
  public String tag() {
    return tag;
  }

  /// The role on every dataset, as it is now.
  public AccessRole role() {
    return role.get();
  }

  public boolean isAdmin() {
    return role() == AccessRole.ADMIN;
  }

  /// For what outlasts one request. A job, by contrast, runs on past its token's expiry.
  public void requireSignedIn() {
    var _ = role();
    if (System.currentTimeMillis() >= expiryMillis) {
      throw unauthenticated("the token has expired");
    }
  }

  /// Requires a role on the whole server.
  public void require(AccessRole needed, String what) {
    if (!role().includes(needed)) {
      throw denied(what, "needs the role " + needed + " on the whole server");
    }
  }

  /// Requires this user to be `owner` or an admin.
  public void requireOwner(String owner, String what) {
    if (!isAdmin() && !name.equals(owner)) {
      throw denied(what, "does not own it, and is no admin");
    }
  }

  public FreshetException denied(String what, String why) {
    return new FreshetException(
        Reason.ACCESS_DENIED, "Access Denied: %s: User %s %s".formatted(what, name, why));
  }
}
