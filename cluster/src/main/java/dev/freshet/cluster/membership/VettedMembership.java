package dev.freshet.cluster.membership;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Probe;
import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Lists only the members that have proved to share this node's store and protocol version.
///
/// A node writes a new [Probe] and asks the others whether they see it. An id kept in the store
/// would not do: a copy of the store has the same one. A node asks when it joins, and again of any
/// stranger that turns up, as when two clusters merge. Every release must understand the exchange:
///
///     question  {node, protocol, probe}
///     answer    {protocol, store, seesProbe}
public final class VettedMembership implements Membership {
  private static final Logger LOG = LoggerFactory.getLogger(VettedMembership.class);
  private static final long ANSWER_MILLIS = 10_000;
  private static final long WATCH_MILLIS = 500;

  private final Membership all;
  private final BlobStore store;
  private final int protocol;
  private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();
  private boolean closed;

  private sealed interface Verdict {}

  private record Fit() implements Verdict {}

  private record Unfit(String why) implements Verdict {}

  private VettedMembership(Membership all, BlobStore store, int protocol) {
    this.all = all;
    this.store = store;
    this.protocol = protocol;
    all.onDeparture(verdicts::remove);
  }

  /// Vets the members of `all`, before this node announces itself. It fails, and leaves `all` open,
  /// if some differ from this node and none agrees with it.
  public static Future<Membership> of(Membership all, BlobStore store, int protocol) {
    VettedMembership vetted = new VettedMembership(all, store, protocol);
    return all.vertx()
        .eventBus()
        .consumer(address(all.self()), vetted::answer)
        .completion()
        .compose(_ -> vetted.vetStrangers())
        .map(_ -> vetted.admitted());
  }

  private Membership admitted() {
    if (!verdicts.containsValue(new Fit())) {
      for (Verdict verdict : verdicts.values()) {
        if (verdict instanceof Unfit(String why)) {
          throw FreshetException.invalid("Cannot join the cluster: " + why);
        }
      }
    }
    watch();
    return this;
  }

  private synchronized void watch() {
    if (!closed) {
      vertx()
          .setTimer(
              WATCH_MILLIS,
              _ ->
                  vetStrangers()
                      .onFailure(e -> LOG.warn("Cannot vet new members: {}", e.getMessage()))
                      .onComplete(_ -> watch()));
    }
  }

  private Future<?> vetStrangers() {
    List<Member> strangers =
        all.members().stream()
            .filter(member -> !member.equals(self()) && !verdicts.containsKey(member.id()))
            .toList();
    if (strangers.isEmpty()) {
      return Future.succeededFuture();
    }
    return vertx()
        .executeBlocking(() -> new Probe(store), false)
        .compose(probe -> askAll(strangers, requireNonNull(probe)));
  }

  private Future<?> askAll(List<Member> strangers, Probe probe) {
    return Future.join(strangers.stream().map(member -> ask(member, probe)).toList())
        .eventually(() -> vertx().executeBlocking(Executors.callable(probe::close), false));
  }

  /// A member that gives no answer stays a stranger, to be asked again.
  private Future<?> ask(Member member, Probe probe) {
    JsonObject question =
        JsonObject.of("node", self().id(), "protocol", protocol, "probe", probe.id().toString());
    return vertx()
        .eventBus()
        .<JsonObject>request(
            address(member), question, new DeliveryOptions().setSendTimeout(ANSWER_MILLIS))
        .map(answer -> note(member, judge(answer.body())))
        .onFailure(e -> LOG.warn("Node {} is not vetted yet: {}", member.id(), e.getMessage()))
        .otherwiseEmpty();
  }

  private Verdict note(Member member, Verdict verdict) {
    verdicts.put(member.id(), verdict);
    if (verdict instanceof Unfit(String why) && all.members().contains(self())) {
      LOG.error("Node {} gets no work from this one: {}", member.id(), why);
    }
    return verdict;
  }

  private Verdict judge(JsonObject answer) {
    int theirs = answer.getInteger("protocol");
    if (theirs != protocol) {
      return new Unfit(
          "a member speaks protocol version %s, and this node speaks %s. Run one release on all nodes"
              .formatted(theirs, protocol));
    }
    if (!answer.getBoolean("seesProbe")) {
      return new Unfit(
          ("a member's store, %s, lacks a file that this node has just written to %s. All nodes"
                  + " need the same store, not a copy of it")
              .formatted(answer.getString("store"), store));
    }
    return new Fit();
  }

  /// The proof holds both ways, so a joining node is known to the members before it is announced.
  private void answer(Message<JsonObject> message) {
    JsonObject question = message.body();
    vertx()
        .executeBlocking(
            () -> Probe.isIn(store, UUID.fromString(question.getString("probe"))), false)
        .onSuccess(
            sees -> {
              if (sees && question.getInteger("protocol") == protocol) {
                verdicts.put(question.getString("node"), new Fit());
              }
              message.reply(
                  JsonObject.of(
                      "protocol", protocol, "store", store.toString(), "seesProbe", sees));
            })
        .onFailure(e -> message.fail(0, e.getMessage()));
  }

  private static String address(Member member) {
    return "freshet.vet." + member.id();
  }

  @Override
  public List<Member> members() {
    return all.members().stream()
        .filter(member -> member.equals(self()) || verdicts.get(member.id()) instanceof Fit)
        .toList();
  }

  @Override
  public Vertx vertx() {
    return all.vertx();
  }

  @Override
  public Member self() {
    return all.self();
  }

  @Override
  public Future<Void> announce() {
    return all.announce();
  }

  @Override
  public Future<Void> withdraw() {
    return all.withdraw();
  }

  @Override
  public void onDeparture(Consumer<String> listener) {
    all.onDeparture(listener);
  }

  @Override
  public Future<Void> close() {
    synchronized (this) {
      closed = true;
    }
    return all.close();
  }
}
