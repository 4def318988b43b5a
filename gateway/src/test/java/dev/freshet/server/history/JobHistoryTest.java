package dev.freshet.server.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.cluster.membership.Member;
import dev.freshet.cluster.membership.Membership;
import dev.freshet.cluster.membership.Role;
import dev.freshet.server.json.Json;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.error.Reason;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Gateways that share a store and an event bus.
@ExtendWith(VertxExtension.class)
class JobHistoryTest {
  @TempDir Path directory;
  private final List<Member> members = new CopyOnWriteArrayList<>();
  private final List<JobHistory> opened = new ArrayList<>();
  private volatile Instant now = Instant.parse("2026-01-31T00:00:00Z");
  private HistoryBounds bounds = HistoryBounds.USUAL;
  private Vertx vertx;
  private BlobStore store;

  @BeforeEach
  void openStore(Vertx shared) {
    vertx = shared;
    store = new DirectoryStore(directory);
  }

  @AfterEach
  void closeGateways() {
    opened.forEach(JobHistory::close);
  }

  @Test
  void anotherGatewaySeesCancelsAndDeletesAJobAtOnce() throws InterruptedException {
    JobHistory own = gateway();
    JobHistory other = gateway();
    var cancelled = new AtomicBoolean();
    JobRecord begun = own.begin(spec("a"), () -> cancelled.set(true));

    assertThat(other.get(key("a"))).isEqualTo(begun);
    assertThatThrownBy(() -> other.delete(key("a"))).hasMessageContaining("still running");
    other.cancel(key("a"));
    assertThat(cancelled).isTrue();

    var failure = FreshetException.invalidQuery("No").at(new Position(2, 3));
    own.end(begun.ended(JobRecord.Ending.failed(7, failure)));
    assertThat(other.await(key("a"), Duration.ZERO).failure())
        .hasMessage("No at [2:3]")
        .extracting("reason", "position")
        .containsExactly(Reason.INVALID_QUERY, new Position(2, 3));

    other.delete(key("a"));
    assertThatThrownBy(() -> own.get(key("a"))).hasMessage("Not found: Job p:a");
    assertThat(gateway().list("p")).isEmpty();
    own.beginIfUnused(spec("a"), () -> {});
    assertThat(other.get(key("a")).state()).isEqualTo("RUNNING");
  }

  @Test
  void anIdIsTakenOnEveryGatewayAndAfterARestart() {
    JobHistory own = gateway();
    JobHistory other = gateway();
    run(own, "a");

    assertThatThrownBy(() -> other.beginIfUnused(spec("a"), () -> {}))
        .hasMessage("Already Exists: Job p:US.a");
    own.close();
    members.clear();
    assertThatThrownBy(() -> gateway().beginIfUnused(spec("a"), () -> {}))
        .hasMessageContaining("Already Exists");
  }

  @Test
  void ofThoseWhoRaceForAnIdAtMostOneWins() {
    List<JobHistory> gateways = List.of(gateway(), gateway());
    long winners =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                            () -> gateways.get(i % 2).beginIfUnused(spec("a"), () -> {}),
                            Thread::startVirtualThread)
                        .handle((_, refusal) -> refusal == null))
            .toList()
            .stream()
            .filter(CompletableFuture::join)
            .count();

    assertThat(winners).isLessThanOrEqualTo(1);
  }

  @Test
  void aJobWhoseGatewayIsGoneHasFailed() {
    var orphan = new JobRecord(spec("a"), "dead", now.toEpochMilli(), null);
    new Journal(store, new JobIndex(bounds, () -> now))
        .write(List.of(Entry.of(orphan, now.toEpochMilli())));
    JobHistory history = gateway();

    assertThat(history.get(key("a")).failure()).hasMessageContaining("gateway stopped");
    assertThat(history.list("p").map(JobRecord::state)).containsExactly("DONE");
  }

  @Test
  void aGatewayThatIsLeavingStillOwnsItsJobs() {
    gateway().begin(spec("a"), () -> {});
    JobHistory other = gateway();
    other.flushOthers();
    members.removeFirst();

    assertThat(other.get(key("a")).state()).isEqualTo("RUNNING");
  }

  @Test
  void recordsAreBoundedInNumberAndAgeButRunningJobsStay() {
    bounds = new HistoryBounds(Duration.ofDays(1), 3, 1 << 20);
    JobHistory history = gateway();
    history.begin(spec("long"), () -> {});
    Stream.of("a", "b", "c", "d").forEach(id -> run(history, id));

    assertThat(history.list("p").map(job -> job.spec().id())).containsExactly("d", "c", "long");
    now = now.plus(Duration.ofDays(2));
    assertThat(history.list("p").map(job -> job.spec().id())).containsExactly("long");
  }

  @Test
  void aClockThatStepsBackLosesNoNewRecord() {
    bounds = new HistoryBounds(Duration.ofDays(1), 2, 1 << 20);
    JobHistory history = gateway();
    Stream.of("a", "b", "c").forEach(id -> run(history, id));
    now = now.minusSeconds(60);
    run(history, "d");

    assertThat(history.get(key("d")).state()).isEqualTo("DONE");
  }

  @Test
  void tidyingMergesFilesLosesNothingAndDeletesTheOld() {
    var journal = new Journal(store, new JobIndex(bounds, () -> now));
    for (int i = 0; i < Journal.MAX_SMALL_FILES; i++) {
      var record = new JobRecord(spec("job" + i), "dead", i, null);
      journal.write(List.of(Entry.of(record, now.toEpochMilli())));
    }
    journal.tidy();

    assertThat(store.list("jobs/")).hasSize(1);
    var fresh = new JobIndex(bounds, () -> now);
    new Journal(store, fresh).refresh();
    assertThat(fresh.of("p")).hasSize(Journal.MAX_SMALL_FILES);

    now = now.plus(bounds.age()).plusSeconds(1);
    journal.tidy();
    assertThat(store.list("jobs/")).isEmpty();
  }

  @Test
  void readsFormatOneBesideADamagedFile() {
    String line =
        """
        {"key":{"project":"p","id":"a"},"createdMillis":5,"changedMillis":1769817600000,"record":{\
        "spec":{"key":{"project":"p","id":"a"},"location":"EU","user":"u","kind":"QUERY",\
        "parentJobId":"script","configuration":{"query":{"query":"SELECT 1"}}},"gateway":"g",\
        "createdMillis":5,"ending":{"millis":6,"statistics":{"statementType":"SELECT"},\
        "result":{"table":{"dataset":{"project":"p","dataset":"d"},"table":"t"},"version":3},\
        "streamed":false,\
        "failure":{"reason":"invalid","message":"No","position":{"line":1,"column":2}}}}}
        """;
    store.createIfAbsent(
        "jobs/records/1769817600000-a.small", new Envelope("FJOB", 1).wrap(line.getBytes(UTF_8)));
    store.createIfAbsent("jobs/records/1769817600000-b.small", new byte[20]);

    JobRecord record = gateway().get(key("a"));
    assertThat(record.spec().parentJobId()).isEqualTo("script");
    assertThat(record.ending().result().table()).hasToString("p:d.t");
    assertThat(record.failure()).hasMessage("No at [1:2]");
  }

  @Test
  void aDamagedFileIsNamedAndIsReadOnceMended() throws IOException {
    JobHistory own = gateway();
    run(own, "a");
    own.close();
    members.clear();
    Map<String, byte[]> files = new HashMap<>();
    for (String key : store.list("jobs/records/")) {
      files.put(key, store.read(key).orElseThrow());
      store.delete(key);
      store.createIfAbsent(key, new byte[20]);
    }
    JobHistory later = gateway();
    assertThatThrownBy(() -> later.get(key("a")))
        .hasMessageContainingAll("jobs/records/", "damaged");

    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Files.write(directory.resolve(file.getKey()), file.getValue());
    }
    assertThat(later.get(key("a")).state()).isEqualTo("DONE");
    assertThatThrownBy(() -> later.get(key("b"))).hasMessage("Not found: Job p:b");
  }

  @Test
  void aHugeQueryIsCutShort() {
    JobSpec spec = spec("a");
    ((ObjectNode) spec.details()).put("query", "x".repeat(1 << 20));

    assertThat(gateway().begin(spec, () -> {}).spec().details().path("query").asText())
        .hasSize(64 << 10);
  }

  private void run(JobHistory history, String id) {
    now = now.plusSeconds(1);
    JobRecord begun = history.beginIfUnused(spec(id), () -> {});
    history.end(begun.ended(new JobRecord.Ending(0, Json.object(), null, false, null)));
  }

  private JobHistory gateway() {
    var self = new Member(UUID.randomUUID().toString(), "here", Role.ALL, 1);
    var history =
        new JobHistory(store, new Peer(vertx, self, members), bounds, () -> now, () -> {});
    members.add(self);
    opened.add(history);
    return history;
  }

  private static JobKey key(String id) {
    return new JobKey("p", id);
  }

  private static JobSpec spec(String id) {
    ObjectNode configuration = Json.object();
    configuration.putObject("query").put("query", "SELECT 1");
    return new JobSpec(key(id), "US", "u", JobSpec.Kind.QUERY, null, configuration);
  }

  private record Peer(Vertx vertx, Member self, List<Member> members) implements Membership {
    @Override
    public Future<Void> announce() {
      return Future.succeededFuture();
    }

    @Override
    public Future<Void> withdraw() {
      return Future.succeededFuture();
    }

    @Override
    public void onDeparture(Consumer<String> listener) {}

    @Override
    public Future<Void> close() {
      return Future.succeededFuture();
    }
  }
}
