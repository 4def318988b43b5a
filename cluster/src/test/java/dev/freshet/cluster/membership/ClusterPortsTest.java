package dev.freshet.cluster.membership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.cluster.ClusterState;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.internal.serialization.SerializationService;
import com.hazelcast.internal.serialization.impl.DefaultSerializationServiceBuilder;
import com.hazelcast.spi.exception.PartitionMigratingException;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What a node's two cluster ports take, on two nodes with mutual TLS.
///
/// The files under `bus` are two throwaway authorities, and a certificate and key of each.
class ClusterPortsTest {
  private static final String HOST = "127.0.0.1";
  private static final List<Membership> NODES = new ArrayList<>();
  private static int busPort;

  @BeforeAll
  static void start() throws IOException {
    int port;
    try (ServerSocket first = listen();
        ServerSocket second = listen()) {
      port = first.getLocalPort();
      busPort = second.getLocalPort();
    }
    NODES.add(join(port, List.of(), new BusOptions(busPort, tls("ours", "ours"))));
    NODES.add(
        join(
            MembershipTest.freePort(),
            List.of(HOST + ":" + port),
            new BusOptions(0, tls("ours", "ours"))));
  }

  @AfterAll
  static void stop() {
    NODES.forEach(node -> node.close().await());
  }

  @Test
  void nodesOfOneAuthorityReachEachOther() {
    bus(0).consumer("echo", message -> message.reply(message.body())).completion().await();
    assertThat(bus(1).request("echo", "hello").await().body()).isEqualTo("hello");
  }

  @Test
  void theBusAnswersOnlyACertificateOfItsAuthority() throws Exception {
    assertThat(ping(keysOf("ours"))).isTrue();
    assertThat(ping(keysOf("theirs"))).isFalse();
    assertThat(ping(null)).isFalse();
  }

  @Test
  void aNodeRefusesItsOwnUnfitCertificate() {
    for (var unfit : List.of(tls("theirs", "ours"), new BusOptions.Tls("x", "y", "z"))) {
      assertThatThrownBy(() -> join(0, List.of(), new BusOptions(0, unfit)))
          .isInstanceOf(FreshetException.class)
          .hasMessageStartingWith("Cannot use the bus's certificate");
    }
  }

  /// Vert.x would read a BigDecimal by default.
  @Test
  void theBusReadsNoJavaObject() {
    CompletableFuture<Object> body = new CompletableFuture<>();
    bus(0)
        .consumer("object", message -> body.completeAsync(message::body, Runnable::run))
        .completion()
        .await();
    bus(1).serializableChecker(_ -> true).send("object", BigDecimal.TEN);
    assertThatThrownBy(body::join).rootCause().hasMessageContaining("java.math.BigDecimal");
  }

  @Test
  void hazelcastReadsNoJavaObject() {
    SerializationService usual = new DefaultSerializationServiceBuilder().build();
    for (Object value : List.of(new BitSet(), new IllegalStateException(), Set.of(1))) {
      assertThatThrownBy(() -> members().toObject(usual.toData(value)))
          .hasStackTraceContaining("is not allowed");
    }
  }

  @Test
  void membersStillUnderstandEachOthersFailuresAndCollections() {
    for (Object value : List.of(Set.of(1, 2), List.of("a"), Map.of(1, "b"), ClusterState.FROZEN)) {
      assertThat(members().<Object>toObject(members().toData(value))).isEqualTo(value);
    }
    Throwable read = members().toObject(members().toData(new PartitionMigratingException("later")));
    assertThat(read).isInstanceOf(PartitionMigratingException.class).hasMessage("later");
  }

  private static SerializationService members() {
    var instance = Hazelcast.getAllHazelcastInstances().iterator().next();
    return ((HazelcastInstanceProxy) instance).getSerializationService();
  }

  /// Whether the bus answers the ping with which nodes keep a connection alive.
  private static boolean ping(KeyManager[] keys) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    var trust = new PemTrustOptions().addCertValue(Buffer.buffer(pem("ours-ca")));
    context.init(
        keys, trust.getTrustManagerFactory(NODES.getFirst().vertx()).getTrustManagers(), null);
    // The version, the ping's codec, a send; then no address, reply address, sender or headers.
    Buffer ping = Buffer.buffer(new byte[] {2, 1, 0}).appendBytes(new byte[12]).appendInt(4);
    try (Socket socket = context.getSocketFactory().createSocket(HOST, busPort)) {
      socket.getOutputStream().write(Buffer.buffer().appendInt(ping.length()).getBytes());
      socket.getOutputStream().write(ping.getBytes());
      return socket.getInputStream().read() >= 0;
    } catch (IOException _) {
      return false;
    }
  }

  private static KeyManager[] keysOf(String owner) throws Exception {
    return new PemKeyCertOptions()
        .setCertValue(Buffer.buffer(pem(owner + "-cert")))
        .setKeyValue(Buffer.buffer(pem(owner + "-key")))
        .getKeyManagerFactory(NODES.getFirst().vertx())
        .getKeyManagers();
  }

  private static EventBus bus(int node) {
    return NODES.get(node).vertx().eventBus();
  }

  private static Membership join(int port, List<String> others, BusOptions bus) {
    return HazelcastMembership.start(new ClusterOptions(HOST, port, others, Role.ALL, 1, bus))
        .await();
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static BusOptions.Tls tls(String owner, String trusted) {
    return new BusOptions.Tls(pem(owner + "-cert"), pem(owner + "-key"), pem(trusted + "-ca"));
  }

  private static String pem(String name) {
    try (InputStream file = ClusterPortsTest.class.getResourceAsStream("/bus/" + name + ".pem")) {
      return new String(file.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
