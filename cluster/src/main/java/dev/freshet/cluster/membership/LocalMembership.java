package dev.freshet.cluster.membership;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/// A node alone, on the local event bus. It loads nothing of Hazelcast, which is slow to start.
public final class LocalMembership implements Membership {
  private final Vertx vertx;
  private final Member self;
  private volatile List<Member> members = List.of();

  private LocalMembership(int threads) {
    vertx = EventLoops.builder(EventLoops.serving(threads)).build();
    self = new Member(UUID.randomUUID().toString(), "local", Role.ALL, threads);
  }

  public static Future<Membership> start(int threads) {
    return Future.succeededFuture(new LocalMembership(threads));
  }

  @Override
  public Vertx vertx() {
    return vertx;
  }

  @Override
  public Member self() {
    return self;
  }

  @Override
  public List<Member> members() {
    return members;
  }

  @Override
  public Future<Void> announce() {
    members = List.of(self);
    return Future.succeededFuture();
  }

  @Override
  public Future<Void> withdraw() {
    members = List.of();
    return Future.succeededFuture();
  }

  @Override
  public void onDeparture(Consumer<String> listener) {} // There is no other member to lose.

  @Override
  public Future<Void> close() {
    return vertx.close();
  }
}
