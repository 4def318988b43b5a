package dev.freshet.shard.owner;

import dev.freshet.cluster.exchange.Channel;
import dev.freshet.cluster.membership.Member;
import dev.freshet.cluster.placement.Owners;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/// A node's line to the owners of datasets. Its methods block.
public final class OwnerClient {
  /// An owner answers or departs, so this only ends the wait for a message that was lost.
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /// With the pause, outlasts the five seconds in which a cluster gives up on a silent member.
  private static final int MAX_ATTEMPTS = 40;

  private static final Duration PAUSE = Duration.ofMillis(250);

  /// A wait for a reply, which is empty if the owner was lost first.
  private record Call(String owner, CompletableFuture<Optional<Outcome>> reply) {}

  /// Lets a dataset's changes go on.
  public interface Hold extends AutoCloseable {
    @Override
    void close();
  }

  private final Owners owners;
  private final Channel<OwnerMessage> channel;
  private final Map<String, Call> calls = new ConcurrentHashMap<>();

  OwnerClient(Owners owners, Channel<OwnerMessage> channel) {
    this.owners = owners;
    this.channel = channel;
  }

  /// Has the dataset's owner commit a request, whose rows have passed their checks.
  ///
  /// A request whose owner is lost may have been applied. It goes to the next owner only if it
  /// moves a position, which tells.
  public Outcome submit(ChangeRequest request) throws InterruptedException {
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      Optional<Member> owner = owners.of(request.dataset());
      if (owner.isPresent()) {
        String id = UUID.randomUUID().toString();
        var message = new OwnerMessage.Submit(id, channel.self(), request);
        Optional<Outcome> reply = call(owner.get().id(), id, message, PATIENCE);
        if (reply.isPresent()) {
          return reply.get();
        }
        if (request.advance() == null) {
          break;
        }
      } else if (attempt == 1) {
        throw new FreshetException(Reason.BACKEND_ERROR, "No worker is up to take the rows");
      }
      Thread.sleep(PAUSE);
    }
    throw new FreshetException(
        Reason.BACKEND_ERROR,
        "The worker that owns %s was lost, and the rows may or may not have been committed"
            .formatted(request.dataset()));
  }

  /// Makes a dataset's changes and compaction wait, for a statement that keeps losing to them.
  /// Returns once the commits under way are done. Only speed rests on it, so it never fails.
  public Hold hold(DatasetName dataset, Duration atMost) throws InterruptedException {
    Optional<String> owner = owners.of(dataset).map(Member::id);
    if (owner.isEmpty()) {
      return () -> {};
    }
    String id = UUID.randomUUID().toString();
    Hold hold = () -> channel.send(owner.get(), new OwnerMessage.Release(id), _ -> {});
    try {
      var message = new OwnerMessage.Hold(id, channel.self(), dataset, atMost.toMillis());
      call(owner.get(), id, message, atMost);
      return hold;
    } catch (InterruptedException cancelled) {
      hold.close();
      throw cancelled;
    }
  }

  private Optional<Outcome> call(String owner, String id, OwnerMessage message, Duration patience)
      throws InterruptedException {
    var reply = new CompletableFuture<Optional<Outcome>>();
    calls.put(id, new Call(owner, reply));
    try {
      // Its departure may have been told just before this call was there to hear of it.
      if (owners.membership().members().stream().noneMatch(member -> member.id().equals(owner))) {
        return Optional.empty();
      }
      channel.send(owner, message, _ -> reply.complete(Optional.empty()));
      return reply.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException _) {
      return Optional.empty();
    } finally {
      calls.remove(id);
    }
  }

  void receive(String id, Outcome reply) {
    Call call = calls.get(id);
    if (call != null) {
      call.reply().complete(Optional.of(reply));
    }
  }

  void lose(String member) {
    for (Call call : calls.values()) {
      if (call.owner().equals(member)) {
        call.reply().complete(Optional.empty());
      }
    }
  }
}
