package dev.freshet.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VettedMembershipTest {
  @TempDir Path shared;
  @TempDir Path other;

  private final Vertx vertx = Vertx.vertx();
  private final List<Member> announced = new CopyOnWriteArrayList<>();
  private final List<Membership> started = new ArrayList<>();

  @AfterEach
  void close() {
    started.forEach(node -> node.close().await());
    vertx.close().await();
  }

  @Test
  void aNodeWithTheSameStoreIsListedAsSoonAsItIsAnnounced() {
    Membership first = announce(join(shared, 1));
    Membership second = announce(join(shared, 1));
    assertThat(first.members()).containsExactly(first.self(), second.self());
    assertThat(second.members()).isEqualTo(first.members());
    await().until(() -> new DirectoryStore(shared).list("").isEmpty());
  }

  @Test
  void aNodeWithAnotherStoreIsRefused() {
    announce(join(shared, 1));
    assertThatThrownBy(() -> join(other, 1))
        .isInstanceOf(FreshetException.class)
        .hasMessageContainingAll("Cannot join", shared.toString(), other.toString());
  }

  @Test
  void aNodeWithAnotherProtocolIsRefused() {
    announce(join(shared, 1));
    assertThatThrownBy(() -> join(shared, 2))
        .hasMessageContaining("a member speaks protocol version 1, and this node speaks 2");
  }

  @Test
  void nodesThatMeetAfterStartingListOnlyThoseThatFit() {
    Membership first = join(shared, 1);
    Membership second = join(shared, 1);
    List.of(join(other, 1), join(shared, 2), first, second).forEach(this::announce);
    await().until(() -> first.members().contains(second.self()));
    assertThat(first.members()).containsExactly(first.self(), second.self());

    Membership late = announce(join(shared, 1));
    assertThat(late.members()).containsExactly(first.self(), second.self(), late.self());
  }

  @Test
  void aMemberThatDoesNotAnswerIsNeitherListedNorAReasonToRefuse() {
    announce(new OnOneBus());
    Membership node = announce(join(shared, 1));
    assertThat(node.members()).containsExactly(node.self());
  }

  private Membership join(Path store, int protocol) {
    started.add(VettedMembership.of(new OnOneBus(), new DirectoryStore(store), protocol).await());
    return started.getLast();
  }

  private Membership announce(Membership node) {
    node.announce().await();
    return node;
  }

  /// Stands in for Hazelcast.
  private final class OnOneBus implements Membership {
    private final Member self = new Member(UUID.randomUUID().toString(), "local", Role.ALL, 1);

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
      return List.copyOf(announced);
    }

    @Override
    public Future<Void> announce() {
      announced.add(self);
      return Future.succeededFuture();
    }

    @Override
    public Future<Void> withdraw() {
      announced.remove(self);
      return Future.succeededFuture();
    }

    @Override
    public void onDeparture(Consumer<String> listener) {}

    @Override
    public Future<Void> close() {
      return withdraw();
    }
  }
}
