package dev.freshet.server.access;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.cluster.membership.Membership;
import dev.freshet.storage.blob.BlobStore;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Tells whose a token is, from memory, so that an event loop may ask.
public final class Authenticator implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Authenticator.class);
  private static final Duration ACCOUNTS_PERIOD = Duration.ofSeconds(2);
  private static final Duration KEYS_PERIOD = Duration.ofMinutes(1);

  private final String adminHash;
  private final Registry registry;
  private final @Nullable JwtIssuer issuer;

  /// Two threads, so that a slow issuer cannot delay a revocation.
  private final ScheduledExecutorService polls =
      Executors.newScheduledThreadPool(2, Thread.ofVirtual().name("freshet-access").factory());

  /// Reads the store's tokens and roles, and keeps up with them until it is closed.
  public Authenticator(
      String adminToken, @Nullable JwtIssuer issuer, BlobStore store, Membership membership) {
    this.adminHash = Secrets.hash(adminToken);
    this.registry = new Registry(store, membership);
    this.issuer = issuer;
    poll("tokens and roles", registry::refresh, ACCOUNTS_PERIOD);
    if (issuer != null) {
      poll("JWT keys", issuer::refresh, KEYS_PERIOD);
    }
  }

  public Registry registry() {
    return registry;
  }

  public User signIn(String token) {
    // Only hashes are compared, so the time that it takes says nothing of a token.
    String hash = Secrets.hash(token);
    if (hash.equals(adminHash)) {
      return User.ADMIN;
    }
    Accounts.Token stored = registry.accounts().tokens().get(hash);
    if (stored != null) {
      long expiry = requireNonNullElse(stored.expiryMillis(), User.NEVER);
      var user = new User(stored.user(), () -> roleUnlessRevoked(hash, stored), expiry);
      user.requireSignedIn();
      return user;
    }
    if (issuer == null || !JwtIssuer.isJwt(token)) {
      throw User.unauthenticated("the token is unknown or has been revoked");
    }
    JwtIssuer.Identity identity = issuer.verify(token);
    return new User(
        identity.user(),
        () -> registry.accounts().roleOf(identity.user()),
        identity.expiryMillis());
  }

  private AccessRole roleUnlessRevoked(String hash, Accounts.Token token) {
    Accounts accounts = registry.accounts();
    if (!accounts.tokens().containsKey(hash)) {
      throw User.unauthenticated("the token has been revoked");
    }
    return accounts.roleOf(token.user());
  }

  private void poll(String what, Runnable refresh, Duration period) {
    var failing = new AtomicBoolean();
    Runnable once =
        () -> {
          try {
            refresh.run();
            failing.set(false);
          } catch (RuntimeException failure) {
            if (!failing.getAndSet(true)) {
              LOG.warn("Keeping the {} last read: {}", what, failure.getMessage());
            }
          }
        };
    long millis = period.toMillis();
    var _ = polls.scheduleWithFixedDelay(once, millis, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    polls.shutdown();
  }
}
