package dev.freshet.cluster.exchange;

import static java.util.Objects.requireNonNull;

import dev.freshet.cluster.exchange.Envelope.Credit;
import dev.freshet.cluster.exchange.Envelope.Parcel;
import dev.freshet.cluster.exchange.Envelope.Payload;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// The sending end of an exchange, for one task. It copies rows into full parcels.
///
/// Writing never waits. A task that writes only while [#isWritable] overdraws by a parcel or two.
public final class Outbox implements AutoCloseable {
  /// Adding rows to a parcel of this size would mostly be copying it to a larger array.
  private static final long PARCEL_BYTES = 128 << 10;

  private final Exchanges exchanges;
  private final Endpoint self;
  private final Routing routing;
  private final Exchanges.Owner owner;
  private final MemoryPool.Charge charge;
  private final List<Link> links;
  private final @Nullable Partitioner partitioner;

  /// Rows not yet sent: one heap for each receiver if routing is by row, else one for all.
  private final @Nullable BatchBuilder[] pending;

  private long bytesSent;

  private record Link(Endpoint receiver, AtomicInteger credit, AtomicInteger sent) {}

  Outbox(
      Exchanges exchanges,
      Endpoint self,
      List<Endpoint> receivers,
      Routing routing,
      Exchanges.Allowance allowance,
      Exchanges.Owner owner) {
    this.exchanges = exchanges;
    this.self = self;
    this.routing = routing;
    this.owner = owner;
    this.charge = allowance.memory().charge("rows passing between stages");
    this.links =
        receivers.stream()
            .map(to -> new Link(to, new AtomicInteger(allowance.window()), new AtomicInteger()))
            .toList();
    this.partitioner =
        routing instanceof Routing.ByRow byRow && links.size() > 1
            ? new Partitioner(byRow, receivers)
            : null;
    this.pending = new BatchBuilder[partitioner == null ? 1 : links.size()];
  }

  public boolean isWritable() {
    int withCredit = 0;
    for (Link link : links) {
      withCredit += link.credit().get() > 0 ? 1 : 0;
    }
    return withCredit >= (routing instanceof Routing.Any ? 1 : links.size());
  }

  public void write(Batch batch) {
    if (partitioner == null) {
      heap(0, batch).appendAll(batch);
    } else {
      partitioner.deal(
          batch, (receiver, rows, count) -> heap(receiver, batch).appendRows(batch, rows, count));
    }
    long waiting = 0;
    for (int index = 0; index < pending.length; index++) {
      BatchBuilder heap = pending[index];
      long bytes = heap == null ? 0 : heap.retainedBytes();
      if (heap != null && (heap.size() >= Batch.ROWS * 3 / 4 || bytes >= PARCEL_BYTES)) {
        send(index, List.of());
      } else {
        waiting += bytes;
      }
    }
    charge.force(waiting);
  }

  /// Sends whatever waits, and word that `splits` are now whole.
  public void flush(List<Integer> splits) {
    for (int index = 0; index < pending.length; index++) {
      if (pending[index] != null || !splits.isEmpty()) {
        send(index, splits);
      }
    }
    charge.set(0);
  }

  /// Sends whatever waits, and tells every receiver that nothing follows.
  public void end(List<Integer> splits) {
    flush(splits);
    links.forEach(link -> post(link, true, List.of(), new Envelope.Local(Batch.EMPTY)));
  }

  private BatchBuilder heap(int index, Batch like) {
    BatchBuilder heap = pending[index];
    if (heap == null) {
      heap = new BatchBuilder(like.types());
      pending[index] = heap;
    }
    return heap;
  }

  private void send(int index, List<Integer> splits) {
    BatchBuilder heap = pending[index];
    pending[index] = null;
    Payload local = new Envelope.Local(heap == null ? Batch.EMPTY : heap.build());
    Payload encoded = null;

    for (Link link : targets(index)) {
      boolean isLocal = link.receiver().node().equals(self.node());
      encoded = isLocal || encoded != null ? encoded : new Envelope.Encoded(local.bytes());
      post(link, false, splits, isLocal ? local : requireNonNull(encoded));
    }
  }

  private List<Link> targets(int index) {
    return switch (routing) {
      case Routing.All _ -> links;
      case Routing.ByRow _ -> List.of(links.get(index));
      case Routing.Any _ ->
          List.of(Collections.max(links, Comparator.comparingInt(link -> link.credit().get())));
    };
  }

  private void post(Link link, boolean last, List<Integer> splits, Payload payload) {
    link.credit().decrementAndGet();
    bytesSent += payload.retainedBytes();
    Parcel parcel =
        new Parcel(self, link.receiver(), link.sent().getAndIncrement(), last, splits, payload);
    exchanges.channel.send(link.receiver().node(), parcel, owner::fail);
  }

  void receive(Credit credit) {
    for (Link link : links) {
      if (link.receiver().equals(credit.from()) && link.credit().getAndAdd(credit.parcels()) <= 0) {
        owner.wake();
      }
    }
  }

  /// The bytes sent by hash or range, to this node and to others.
  public long bytesShuffled() {
    return routing instanceof Routing.ByRow ? bytesSent : 0;
  }

  @Override
  public void close() {
    exchanges.outboxes.remove(self);
    Arrays.fill(pending, null);
    charge.close();
  }
}
