package dev.freshet.server.access;

import dev.freshet.cluster.membership.Membership;
import dev.freshet.storage.blob.BlobStore;
import io.vertx.core.Future;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Changes tokens and roles for the whole cluster. A change returns once the other nodes have read
/// it. One that misses the call finds the change at its next poll.
public final class Registry {
  private static final long ANSWER_MILLIS = 3_000;
  private static final int ID_LENGTH = 13;

  /// A new token, and its text, which is kept nowhere.
  public record Issued(Accounts.Token token, String text) {}

  private final AccountLog log;
  private final Membership membership;

  Registry(BlobStore store, Membership membership) {
    this.log = new AccountLog(store);
    this.membership = membership;
    membership
        .vertx()
        .eventBus()
        .<String>consumer(
            address(membership.self().id()),
            message -> Thread.startVirtualThread(() -> answer(message)))
        .completion()
        .await();
  }

  /// As last read. Every other method blocks.
  public Accounts accounts() {
    return log.current();
  }

  public Issued issue(String user, @Nullable Duration life) {
    long now = System.currentTimeMillis();
    String text = Secrets.newToken();
    var token =
        new Accounts.Token(
            UUID.randomUUID().toString().substring(0, ID_LENGTH),
            User.checkName(user),
            now,
            life == null ? null : now + life.toMillis());
    change(accounts -> accounts.plus(Secrets.hash(text), token));
    return new Issued(token, text);
  }

  public void revoke(String id) {
    change(accounts -> accounts.revoking(id));
  }

  public void setRole(String user, AccessRole role) {
    change(accounts -> accounts.with(User.checkName(user), role));
  }

  void refresh() {
    log.refresh();
  }

  private void change(UnaryOperator<Accounts> change) {
    log.update(change);
    var options = new DeliveryOptions().setSendTimeout(ANSWER_MILLIS);
    List<Future<Message<String>>> answers =
        membership.members().stream()
            .filter(member -> !member.id().equals(membership.self().id()))
            .map(it -> membership.vertx().eventBus().<String>request(address(it.id()), "", options))
            .toList();
    Future.join(answers).otherwiseEmpty().toCompletionStage().toCompletableFuture().join();
  }

  private void answer(Message<String> message) {
    try {
      refresh();
      message.reply("");
    } catch (RuntimeException failure) {
      message.fail(0, failure.toString());
    }
  }

  private static String address(String node) {
    return "freshet.access." + node;
  }
}
