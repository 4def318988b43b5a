package dev.freshet.cluster.exchange;

import dev.freshet.cluster.exchange.Envelope.Credit;
import dev.freshet.cluster.exchange.Envelope.Parcel;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillSpace;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// A node's ends of all exchanges. The event bus has no back-pressure, so each sender may have only
/// a window of parcels that a receiver has not yet taken.
public final class Exchanges {
  /// How an end reaches the task that owns it, from any thread.
  public interface Owner {
    /// Something arrived that may let the task go on.
    void wake();

    void fail(Throwable failure);
  }

  /// What a query's exchanges may use. Both ends must have the same `window`.
  public record Allowance(MemoryPool memory, SpillSpace spill, int window) {}

  final Channel<Envelope> channel;
  final Map<Endpoint, Inbox> inboxes = new ConcurrentHashMap<>();
  final Map<Endpoint, Outbox> outboxes = new ConcurrentHashMap<>();

  private Exchanges(Membership membership) {
    this.channel = new Channel<>(membership, "exchange", Envelope.class, Envelope.WIRE);
  }

  /// Starts listening on the caller's event loop.
  public static Future<Exchanges> start(Membership membership) {
    Exchanges exchanges = new Exchanges(membership);
    return exchanges.channel.listenOnAnyThread(exchanges::deliver).map(exchanges);
  }

  /// Opens a receiving end. It must be open before any of its `senders` starts.
  public Inbox inbox(
      Endpoint self, int senders, Inbox.Intake intake, Allowance allowance, Owner owner) {
    Inbox inbox = new Inbox(this, self, senders, intake, allowance, owner);
    inboxes.put(self, inbox);
    return inbox;
  }

  public Outbox outbox(
      Endpoint self, List<Endpoint> receivers, Routing routing, Allowance allowance, Owner owner) {
    Outbox outbox = new Outbox(this, self, receivers, routing, allowance, owner);
    outboxes.put(self, outbox);
    return outbox;
  }

  /// An end that is gone had all that it needed, or its query has stopped.
  private void deliver(Envelope envelope) {
    switch (envelope) {
      case Parcel parcel -> {
        Inbox inbox = inboxes.get(parcel.to());
        if (inbox != null) {
          inbox.receive(parcel);
        }
      }
      case Credit credit -> {
        Outbox outbox = outboxes.get(credit.to());
        if (outbox != null) {
          outbox.receive(credit);
        }
      }
    }
  }
}
