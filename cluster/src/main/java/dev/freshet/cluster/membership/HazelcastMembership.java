package dev.freshet.cluster.membership;

import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.cluster.MembershipListener;
import com.hazelcast.config.Config;
import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Processes joined by Hazelcast, on the clustered event bus.
///
/// Hazelcast says who is alive, and carries each node's description as member attributes. A node is
/// listed once its id is also in a shared map, where it goes when the node's consumers are up. It
/// repeats that announcement, so a node that was cut off is listed again whatever was lost.
public final class HazelcastMembership implements Membership {
  private static final Logger LOG = LoggerFactory.getLogger(HazelcastMembership.class);
  private static final String ID = "freshet.id";
  private static final String ROLE = "freshet.role";
  private static final String THREADS = "freshet.threads";
  private static final long REPEAT_MILLIS = 2000;
  private static final long ANNOUNCEMENT_LIFE_SECONDS = 60;

  private final Vertx vertx;
  private final HazelcastInstance hazelcast;
  private final Member self;
  private final IMap<String, Boolean> announcements;
  private final Set<String> announced = ConcurrentHashMap.newKeySet();
  private final List<Consumer<String>> departureListeners = new CopyOnWriteArrayList<>();
  private volatile List<Member> members = List.of();
  private volatile boolean withdrawn;
  private boolean closed;

  /// Blocks.
  private HazelcastMembership(Vertx vertx, HazelcastInstance hazelcast) {
    this.vertx = vertx;
    this.hazelcast = hazelcast;
    this.self = describe(hazelcast.getCluster().getLocalMember());
    this.announcements = hazelcast.getMap("freshet.announcements");
  }

  /// Joins the cluster of the first node in `options` that answers, or starts one if none does.
  public static Future<Membership> start(ClusterOptions options) {
    String address;
    VertxOptions vertxOptions = EventLoops.serving(options.threads());
    try {
      address = listeningAddress(options.host(), options.port());
      listeningAddress(options.host(), options.bus().port());
      options.bus().applyTo(vertxOptions.getEventBusOptions(), address);
    } catch (FreshetException e) {
      return Future.failedFuture(e);
    }
    Config config = HazelcastSettings.of(address, options);
    config
        .getMemberAttributeConfig()
        .setAttribute(ID, UUID.randomUUID().toString())
        .setAttribute(ROLE, options.role().name())
        .setAttribute(THREADS, Integer.toString(options.threads()));
    HazelcastClusterManager manager = new HazelcastClusterManager(config);
    return EventLoops.builder(vertxOptions)
        .withClusterManager(manager)
        .buildClustered()
        .map(HazelcastMembership::refuseJavaObjects)
        .compose(
            vertx ->
                vertx
                    .<Membership>executeBlocking(
                        () ->
                            new HazelcastMembership(vertx, manager.getHazelcastInstance()).watch())
                    .onFailure(_ -> vertx.close().onFailure(e -> LOG.warn("Cannot close", e))));
  }

  /// A body is decoded only once a consumer asks for it, and there is none yet.
  private static Vertx refuseJavaObjects(Vertx vertx) {
    vertx.eventBus().serializableChecker(_ -> false).clusterSerializableChecker(_ -> false);
    return vertx;
  }

  /// Tries the port first, because Hazelcast's own failure is long and does not name the cause.
  private static String listeningAddress(String host, int port) {
    try {
      InetAddress address = InetAddress.getByName(host);
      if (address.isAnyLocalAddress()) {
        throw FreshetException.invalid(
            "Other nodes cannot reach this one at " + host + ": give --cluster-host its address");
      }
      new ServerSocket(port, 1, address).close();
      return address.getHostAddress();
    } catch (IOException e) {
      throw FreshetException.invalid(
          "Cannot listen for the cluster on %s:%d: %s".formatted(host, port, e.getMessage()));
    }
  }

  /// Listens first and reads second, so that no announcement is missed.
  private HazelcastMembership watch() {
    Watcher watcher = new Watcher();
    announcements.addEntryListener(watcher, true);
    hazelcast.getCluster().addMembershipListener(watcher);
    announcements.entrySet().forEach(entry -> note(entry.getKey(), entry.getValue()));
    return this;
  }

  private synchronized void note(String id, boolean takesWork) {
    if (takesWork) {
      announced.add(id);
    } else {
      announced.remove(id);
    }
    list();
  }

  private synchronized void list() {
    members =
        hazelcast.getCluster().getMembers().stream()
            .map(HazelcastMembership::describe)
            .filter(member -> announced.contains(member.id()))
            .sorted(Comparator.comparing(Member::id))
            .toList();
  }

  private static Member describe(com.hazelcast.cluster.Member member) {
    return new Member(
        member.getAttribute(ID),
        member.getAddress().getHost() + ":" + member.getAddress().getPort(),
        Role.valueOf(member.getAttribute(ROLE)),
        Integer.parseInt(member.getAttribute(THREADS)));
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
    return publish().onComplete(_ -> repeatAnnouncement());
  }

  @Override
  public Future<Void> withdraw() {
    withdrawn = true;
    return publish();
  }

  private Future<Void> publish() {
    return vertx
        .executeBlocking(
            () -> {
              boolean takesWork = !withdrawn;
              announcements.set(self.id(), takesWork, ANNOUNCEMENT_LIFE_SECONDS, TimeUnit.SECONDS);
              note(self.id(), takesWork);
              return self;
            })
        .mapEmpty();
  }

  private synchronized void repeatAnnouncement() {
    if (!closed) {
      vertx.setTimer(
          REPEAT_MILLIS, _ -> announce().onFailure(e -> LOG.debug("Will announce again", e)));
    }
  }

  @Override
  public void onDeparture(Consumer<String> listener) {
    departureListeners.add(listener);
  }

  @Override
  public Future<Void> close() {
    synchronized (this) {
      closed = true;
    }
    return vertx.close();
  }

  private final class Watcher
      implements MembershipListener,
          EntryAddedListener<String, Boolean>,
          EntryUpdatedListener<String, Boolean> {
    @Override
    public void entryAdded(EntryEvent<String, Boolean> event) {
      note(event.getKey(), event.getValue());
    }

    @Override
    public void entryUpdated(EntryEvent<String, Boolean> event) {
      entryAdded(event);
    }

    @Override
    public void memberAdded(MembershipEvent event) {
      list();
    }

    @Override
    public void memberRemoved(MembershipEvent event) {
      String id = describe(event.getMember()).id();
      LOG.info("Node {} at {} has left the cluster", id, event.getMember().getSocketAddress());
      note(id, false);
      departureListeners.forEach(listener -> listener.accept(id));
    }
  }
}
