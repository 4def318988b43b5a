package dev.freshet.server.job;

import dev.freshet.server.access.User;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.HashMap;
import java.util.Map;

/// How many of something a node holds at once, and how many of those one user may have. Without
/// authentication there is one user, who may have them all. Thread-safe.
public final class Quota {
  private final String things;
  private final int ofNode;
  private final int ofUser;
  private final Map<String, Integer> held = new HashMap<>();
  private int total;

  /// A quota of `things`, a plural noun.
  public Quota(String things, int ofNode, int ofUser) {
    this.things = things;
    this.ofNode = ofNode;
    this.ofUser = ofUser;
  }

  /// Takes a place, or refuses with `rateLimitExceeded`.
  public synchronized Place take(String user) {
    if (total >= ofNode) {
      throw exceeded("this node", ofNode);
    }
    if (held.getOrDefault(user, 0) >= ofUser && !user.equals(User.ANONYMOUS.name())) {
      throw exceeded("user " + user, ofUser);
    }
    total++;
    held.merge(user, 1, Integer::sum);
    return new Place(user);
  }

  private FreshetException exceeded(String holder, int limit) {
    return new FreshetException(
        Reason.RATE_LIMIT_EXCEEDED,
        "Exceeded rate limits: " + holder + " already has " + limit + " " + things);
  }

  /// One of them. Only its first release counts.
  public final class Place {
    private final String user;
    private boolean released;

    private Place(String user) {
      this.user = user;
    }

    public void release() {
      synchronized (Quota.this) {
        if (!released) {
          released = true;
          total--;
          held.computeIfPresent(user, (_, count) -> count == 1 ? null : count - 1);
        }
      }
    }
  }
}
