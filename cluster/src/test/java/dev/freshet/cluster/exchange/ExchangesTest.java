package dev.freshet.cluster.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.cluster.exchange.Inbox.Intake;
import dev.freshet.cluster.membership.LocalMembership;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExchangesTest {
  private static final int WINDOW = 4;

  private final MemoryPool memory = new MemoryPool(1 << 20);
  private final SpillSpace spill = SpillSpace.open(SpillSpace.defaultFolder());
  private final Exchanges.Allowance allowance = new Exchanges.Allowance(memory, spill, WINDOW);
  private final Owner owner = new Owner();
  private Membership membership;
  private Exchanges exchanges;

  private static final class Owner implements Exchanges.Owner {
    final AtomicInteger wakeUps = new AtomicInteger();
    final AtomicReference<Throwable> failure = new AtomicReference<>();

    @Override
    public void wake() {
      wakeUps.incrementAndGet();
    }

    @Override
    public void fail(Throwable cause) {
      failure.compareAndSet(null, cause);
    }
  }

  @BeforeEach
  void start() {
    membership = LocalMembership.start(1).await();
    exchanges = Exchanges.start(membership).await();
  }

  @AfterEach
  void stop() {
    membership.close().await();
  }

  private Endpoint end(int stage, int lane) {
    return new Endpoint("query", 0, membership.self().id(), stage, lane);
  }

  private static Batch numbers(long from, int count) {
    return new Batch(
        count,
        List.of(
            Vector.of(ScalarType.INT64, LongStream.range(from, from + count).boxed().toList())));
  }

  private static List<Object> drain(Inbox inbox) {
    List<Object> values = new ArrayList<>();
    await().until(inbox::isWhole);
    for (Inbox.Delivery part = inbox.poll(); part != null; part = inbox.poll()) {
      for (int row = 0; row < part.rows().size(); row++) {
        values.add(part.rows().column(0).get(row));
      }
    }
    return values;
  }

  @Test
  void aSenderRunsOutOfCreditUntilItsParcelsAreTaken() {
    try (Inbox inbox = exchanges.inbox(end(1, 0), 1, Intake.PACED, allowance, owner);
        Outbox outbox =
            exchanges.outbox(end(0, 0), List.of(end(1, 0)), new Routing.Any(), allowance, owner)) {
      for (int parcel = 0; parcel < WINDOW; parcel++) {
        assertThat(outbox.isWritable()).isTrue();
        outbox.write(numbers((long) parcel * Batch.ROWS, Batch.ROWS));
      }
      await().until(() -> owner.wakeUps.get() == WINDOW);
      assertThat(outbox.isWritable()).isFalse();
      assertThat(memory.chargedBytes()).isGreaterThanOrEqualTo(8L * WINDOW * Batch.ROWS);

      assertThat(inbox.poll().rows().row(0)).containsExactly(0L);
      assertThat(inbox.poll().rows().row(0)).containsExactly((long) Batch.ROWS);
      await().until(outbox::isWritable);
    }
    assertThat(memory.chargedBytes()).isZero();
  }

  @Test
  void equalKeysFromEverySenderMeetInOneLane() {
    List<Endpoint> receivers = List.of(end(1, 0), end(1, 1), end(1, 2));
    List<Inbox> inboxes =
        receivers.stream()
            .map(to -> exchanges.inbox(to, 2, Intake.BUFFERED, allowance, owner))
            .toList();
    for (int lane = 0; lane < 2; lane++) {
      try (Outbox outbox =
          exchanges.outbox(
              end(0, lane), receivers, new Routing.Hash(List.of(0)), allowance, owner)) {
        outbox.write(numbers(0, 900));
        outbox.end(List.of());
      }
    }

    List<List<Object>> lanes = inboxes.stream().map(ExchangesTest::drain).toList();

    assertThat(lanes.stream().mapToInt(List::size).sum()).isEqualTo(1800);
    assertThat(lanes)
        .allSatisfy(
            lane -> assertThat(lane).hasSize(2 * Set.copyOf(lane).size()).hasSizeGreaterThan(400));
  }

  @Test
  void aFullInboxWithholdsCreditUntilItsOwnerSpillsAndKeepsTheOrder() {
    int parcels = 100;
    try (Inbox inbox = exchanges.inbox(end(1, 0), 1, Intake.BUFFERED, allowance, owner);
        Outbox outbox =
            exchanges.outbox(end(0, 0), List.of(end(1, 0)), new Routing.All(), allowance, owner)) {
      for (int parcel = 0; parcel < parcels; parcel++) {
        outbox.write(numbers((long) parcel * Batch.ROWS, Batch.ROWS));
      }
      outbox.end(List.of());
      await().until(inbox::isWhole);
      assertThat(outbox.isWritable()).isFalse();
      assertThat(spill.writtenBytes()).isZero();

      while (inbox.spill()) {
        assertThat(spill.writtenBytes()).isPositive();
      }

      await().until(outbox::isWritable);
      assertThat(memory.chargedBytes()).isLessThan(1 << 20);
      assertThat(drain(inbox))
          .isEqualTo(LongStream.range(0, (long) parcels * Batch.ROWS).boxed().toList());
      assertThat(memory.chargedBytes()).isZero();
    }
  }

  @Test
  void aLostParcelFailsTheQuery() {
    try (Inbox inbox = exchanges.inbox(end(1, 0), 1, Intake.PACED, allowance, owner)) {
      inbox.receive(
          new Envelope.Parcel(
              end(0, 0), end(1, 0), 1, true, List.of(), new Envelope.Local(Batch.EMPTY)));

      assertThat(owner.failure.get()).hasMessageContaining("lost on the way");
      assertThat(inbox.isWhole()).isFalse();
    }
  }

  @Test
  void aParcelCrossesTheWireWhole() {
    Envelope sent =
        new Envelope.Parcel(
            end(0, 3), end(1, 2), 7, true, List.of(5, 9), new Envelope.Local(numbers(41, 2)));

    Envelope.Parcel received = (Envelope.Parcel) Envelope.WIRE.decode(Envelope.WIRE.encode(sent));

    assertThat(received).usingRecursiveComparison().ignoringFields("payload").isEqualTo(sent);
    assertThat(received.payload().open().row(1)).containsExactly(42L);
  }
}
