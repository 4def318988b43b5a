package dev.freshet.server.access;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The tokens and the roles on the whole server, at one time. The components' names are stored.
///
/// @param tokens by the SHA-256 of their text
/// @param roles by user
public record Accounts(Map<String, Token> tokens, Map<String, AccessRole> roles) {
  static final Accounts NONE = new Accounts(Map.of(), Map.of());
  private static final int MAX_ENTRIES = 5_000;

  /// All that is known of a token but its text.
  public record Token(String id, String user, long createdMillis, @Nullable Long expiryMillis) {}

  public Accounts {
    tokens = Map.copyOf(tokens);
    roles = Map.copyOf(roles);
  }

  Accounts plus(String hash, Token token) {
    Map<String, Token> all = new HashMap<>(tokens);

    all.put(hash, token);
    return new Accounts(bounded(all, "tokens"), roles);
  }

  Accounts revoking(String id) {
    Map<String, Token> all = new HashMap<>(tokens);
    if (!all.values().removeIf(token -> token.id().equals(id))) {
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Token " + id);
    }
    return new Accounts(all, roles);
  }

  Accounts with(String user, AccessRole role) {
    Map<String, AccessRole> all = new HashMap<>(roles);
    all.compute(user, (_, _) -> role == AccessRole.NONE ? null : role);
    return new Accounts(tokens, bounded(all, "users with a role on the whole server"));
  }

  AccessRole roleOf(String user) {
    return roles.getOrDefault(user, AccessRole.NONE);
  }

  private static <T> Map<String, T> bounded(Map<String, T> entries, String what) {
    if (entries.size() > MAX_ENTRIES) {
      throw FreshetException.resourcesExceeded("there can be at most " + MAX_ENTRIES + " " + what);
    }
    return entries;
  }
}
