package dev.freshet.shard.owner;

import static java.util.Objects.requireNonNull;

import dev.freshet.cluster.exchange.Channel;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.cluster.placement.Owners;
import dev.freshet.storage.change.DatasetWriter;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.upkeep.Upkeep;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The worker verticle that hands gateways' requests to the datasets that this node owns, and
/// owners' answers to this node's [OwnerClient].
///
/// It serves any dataset that it is sent, since the sender may know the members better. So there is
/// no hand-over: a new owner builds its indexes from the store, and the old one frees its own.
public final class OwnerVerticle extends VerticleBase {
  private static final Duration TIDY_PERIOD = Duration.ofSeconds(30);
  private static final Duration LONGEST_HOLD = Duration.ofMinutes(5);

  private final Owners owners;
  private final Upkeep upkeep;
  private final Function<DatasetName, DatasetWriter> writers;
  private final Map<DatasetName, DatasetOwner> datasets = new HashMap<>();
  private final Map<String, CountDownLatch> holds = new HashMap<>();

  /// A thread for each dataset that has work, which unanswered requests bound.
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("freshet-owner-", 0).daemon().factory());

  private @Nullable Channel<OwnerMessage> channel;
  private @Nullable OwnerClient client;

  private OwnerVerticle(
      Membership membership, Upkeep upkeep, Function<DatasetName, DatasetWriter> writers) {
    this.owners = new Owners(membership);
    this.upkeep = upkeep;
    this.writers = writers;
  }

  /// Starts listening, which must come before the node announces itself. It stops with Vert.x.
  public static Future<OwnerClient> deploy(
      Membership membership, Upkeep upkeep, Function<DatasetName, DatasetWriter> writers) {
    var verticle = new OwnerVerticle(membership, upkeep, writers);
    return membership
        .vertx()
        .deployVerticle(verticle, new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER))
        .map(_ -> requireNonNull(verticle.client));
  }

  @Override
  public Future<?> start() {
    channel =
        new Channel<>(owners.membership(), "owners", OwnerMessage.class, new OwnerMessage.Wire());
    client = new OwnerClient(owners, channel);
    owners.membership().onDeparture(client::lose);
    vertx.setPeriodic(TIDY_PERIOD.toMillis(), _ -> tidy());
    return channel.listen(this::receive);
  }

  /// Finishes the requests that it has taken.
  @Override
  public Future<?> stop() {
    holds.values().forEach(CountDownLatch::countDown);
    threads.close();
    datasets.values().forEach(DatasetOwner::close);
    requireNonNull(client).lose(owners.membership().self().id());
    return Future.succeededFuture();
  }

  private void receive(OwnerMessage message) {
    switch (message) {
      case OwnerMessage.Submit(String id, String sender, var request) -> {
        if (!threads.isShutdown()) {
          owner(request.dataset()).submit(request, outcome -> answer(sender, id, outcome));
        }
      }
      case OwnerMessage.Hold hold -> hold(hold);
      case OwnerMessage.Release(String id) -> {
        CountDownLatch released = holds.remove(id);
        if (released != null) {
          released.countDown();
        }
      }
      case OwnerMessage.Answer(String id, Outcome outcome) ->
          requireNonNull(client).receive(id, outcome);
    }
  }

  private void hold(OwnerMessage.Hold hold) {
    long millis = Math.min(hold.millis(), LONGEST_HOLD.toMillis());
    var released = new CountDownLatch(1);
    holds.put(hold.id(), released);
    // Its sender gives up waiting for its turn after that time, and may then have died.
    vertx.setTimer(2 * millis + 1, _ -> receive(new OwnerMessage.Release(hold.id())));
    Runnable begun = () -> answer(hold.sender(), hold.id(), new Outcome.Committed(false));
    owner(hold.dataset()).submit(new DatasetQueue.Hold(Duration.ofMillis(millis), begun, released));
  }

  private void answer(String sender, String id, Outcome outcome) {
    requireNonNull(channel).send(sender, new OwnerMessage.Answer(id, outcome), _ -> {});
  }

  private DatasetOwner owner(DatasetName dataset) {
    return datasets.computeIfAbsent(
        dataset,
        name ->
            new DatasetOwner(
                name,
                writers.apply(name),
                new DatasetOwner.Compaction(() -> upkeep.backlog(name), () -> upkeep.pause(name)),
                () -> owners.isHere(name),
                threads));
  }

  private void tidy() {
    datasets.values().removeIf(DatasetOwner::isSpent);
    datasets.values().forEach(owner -> owner.submit(new DatasetQueue.Tidy()));
  }
}
