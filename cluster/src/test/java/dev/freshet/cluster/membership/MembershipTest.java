package dev.freshet.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.internal.cluster.impl.ClusterServiceImpl;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Future;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class MembershipTest {
  private static final String HOST = "127.0.0.1";

  private final List<Membership> started = new ArrayList<>();

  @AfterEach
  void closeAll() {
    started.forEach(membership -> membership.close().await());
  }

  @Test
  void aNodeAloneListsItselfOnceAnnounced(VertxTestContext context) {
    Membership alone = start(LocalMembership.start(3));
    assertThat(alone.members()).isEmpty();
    assertThat(alone.vertx().isClustered()).isFalse();
    alone
        .announce()
        .onComplete(
            context.succeeding(
                _ -> {
                  assertThat(alone.members())
                      .containsExactly(new Member(alone.self().id(), "local", Role.ALL, 3));
                  context.completeNow();
                }));
  }

  @Test
  void membersAreListedOnceReachableAndUntilTheyLeave() throws IOException {
    int port = freePort();
    Membership gateway = start(join(port, List.of(), Role.GATEWAY, 1));
    gateway.announce().await();
    List<String> departed = new CopyOnWriteArrayList<>();
    gateway.onDeparture(departed::add);

    int workerPort = freePort();
    Membership worker = start(join(workerPort, List.of(HOST + ":" + port), Role.WORKER, 4));
    String id = worker.self().id();
    assertThat(worker.members()).containsExactly(gateway.self());
    assertThat(gateway.members()).containsExactly(gateway.self());

    worker.vertx().eventBus().consumer(id, message -> message.reply("pong")).completion().await();
    worker.announce().await();
    await()
        .until(
            () ->
                gateway
                    .members()
                    .contains(new Member(id, HOST + ":" + workerPort, Role.WORKER, 4)));
    assertThat(gateway.vertx().eventBus().request(id, "ping").await().body()).isEqualTo("pong");
    assertThat(worker.members()).hasSize(2).isEqualTo(gateway.members());

    started.remove(worker);
    worker.close().await();
    await().until(() -> departed.contains(id));
    assertThat(gateway.members()).containsExactly(gateway.self());
  }

  @Test
  void aMemberThatWasGivenUpIsListedAgainWhenItComesBack() throws IOException {
    int port = freePort();
    Membership first = start(join(port, List.of(), Role.ALL, 1));
    Membership second = start(join(freePort(), List.of(HOST + ":" + port), Role.ALL, 1));
    Future.all(first.announce(), second.announce()).await();
    await().until(() -> first.members().size() == 2 && second.members().size() == 2);
    List<String> departed = new CopyOnWriteArrayList<>();
    first.onDeparture(departed::add);
    second.onDeparture(departed::add);

    // This is what Hazelcast does when heartbeats stop.
    for (HazelcastInstance instance : Hazelcast.getAllHazelcastInstances()) {
      ClusterServiceImpl cluster =
          ((HazelcastInstanceProxy) instance).getOriginal().node.clusterService;
      cluster.getMembers().stream()
          .filter(member -> !member.localMember())
          .forEach(member -> cluster.suspectMember(member, "silent", true));
    }

    await().until(() -> departed.size() >= 2);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> first.members().size() == 2 && second.members().size() == 2);
    assertThat(first.members()).containsExactlyInAnyOrder(first.self(), second.self());
  }

  @Test
  void aPortInUseIsAnErrorThatNamesIt() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      assertThatThrownBy(() -> join(port, List.of(), Role.ALL, 1).await())
          .isInstanceOf(FreshetException.class)
          .hasMessageStartingWith("Cannot listen for the cluster on 127.0.0.1:" + port);
    }
  }

  private Membership start(Future<Membership> starting) {
    started.add(starting.await());
    return started.getLast();
  }

  private static Future<Membership> join(int port, List<String> others, Role role, int threads) {
    return HazelcastMembership.start(new ClusterOptions(HOST, port, others, role, threads));
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
