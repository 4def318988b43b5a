package dev.freshet.shard;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cluster.exchange.Endpoint;
import dev.freshet.cluster.exchange.Exchanges;
import dev.freshet.cluster.exchange.Inbox;
import dev.freshet.cluster.membership.LocalMembership;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Exchange;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Source;
import dev.freshet.engine.plan.Split;
import dev.freshet.engine.plan.Stage;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.segment.SegmentSplit;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Batch;
import io.vertx.junit5.Checkpoint;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(VertxExtension.class)
class ShardVerticleTest {
  private static final String QUERY = "query";
  private static final Column X = new Column(0, INT64);
  private static final Layout LAYOUT =
      new Layout(
          List.of(new TableColumn(1, Field.of("x", INT64))),
          new Partitioning.ByRange(1, 0, 100, 10),
          List.of());

  private NodeRuntime node;
  private String self;
  private List<Split> splits;

  @BeforeEach
  void start(@TempDir Path folder) {
    BlobStore store = new DirectoryStore(folder);
    TableWriter writer = new TableWriter(store, new DatasetName("p", "d"), LAYOUT);
    writer.append(Batch.of(List.of(INT64), LongStream.range(0, 30).mapToObj(List::of).toList()));
    DataFile file = writer.finish().getFirst();
    splits =
        IntStream.range(0, 3)
            .<Split>mapToObj(group -> new Split.OfSegment(new SegmentSplit(file, 10 * group, 10)))
            .toList();
    node =
        LocalMembership.start(2)
            .compose(
                alone ->
                    NodeRuntime.start(
                        alone,
                        new Segments(store),
                        1 << 20,
                        SpillSpace.open(SpillSpace.defaultFolder())))
            .await();
    self = node.membership().self().id();
  }

  @AfterEach
  void stop() {
    node.close().await();
  }

  private Topology scanWhere(Expr filter) {
    Source scan = new Source.Scan(LAYOUT.columns(), List.of(filter), List.of(), List.of(0));
    QueryPlan plan =
        new QueryPlan(
            List.of(
                new Stage(0, Placement.EVERY_SHARD, scan, List.of(), List.of(0)),
                new Stage(1, Placement.MIXER, new Source.Receive(0), List.of(), List.of())),
            List.of(new Exchange(0, Exchange.Distribution.ANY, List.of(), false)),
            Environment.of(ZoneOffset.UTC, Instant.EPOCH),
            Settings.DEFAULT);
    return new Topology(QUERY, plan, self, node.membership().members(), true, false);
  }

  /// Sends an order as a mixer on another node would: through its wire form.
  private void order(Order order, VertxTestContext test) {
    ControlWire<Order> wire = new ControlWire<>(Order.class);
    node.orders().send(self, wire.decode(wire.encode(order)), test::failNow);
  }

  @Test
  void asksForSplitsUntilTheLastAndAccountsForThem(VertxTestContext test) {
    Topology topology = scanWhere(Expr.call(Operators.LESS, BOOL, X, new Literal(25L, INT64)));
    Endpoint end = topology.lanes(topology.plan().mixerStage(), 0).getFirst();
    Exchanges.Owner stopWhenWhole =
        new Exchanges.Owner() {
          @Override
          public void wake() {
            order(new Order.Stop(QUERY), test);
          }

          @Override
          public void fail(Throwable failure) {
            test.failNow(failure);
          }
        };
    Inbox inbox = node.resourcesFor(topology).openInbox(end, Inbox.Intake.WHOLE, stopWhenWhole);
    node.addMixer(
        QUERY,
        report -> {
          switch (report) {
            case Report.Prepared _ ->
                order(
                    new Order.Start(
                        QUERY,
                        List.of(
                            new Order.Grant(QUERY, 0, List.of(0), splits.subList(0, 1), false))),
                    test);
            case Report.LowOnSplits _ ->
                order(new Order.Grant(QUERY, 0, List.of(1, 2), splits.subList(1, 3), true), test);
            case Report.Stopped stopped ->
                test.verify(
                    () -> {
                      List<Inbox.Delivery> parts =
                          Stream.generate(inbox::poll).takeWhile(Objects::nonNull).toList();
                      assertThat(parts.stream().mapToInt(part -> part.rows().size()).sum())
                          .isEqualTo(25);
                      assertThat(parts)
                          .flatMap(Inbox.Delivery::splits)
                          .containsExactlyInAnyOrder(0, 1, 2);
                      assertThat(
                              stopped.lanes().stream()
                                  .mapToLong(lane -> lane.scanned().rows())
                                  .sum())
                          .isEqualTo(30);
                      assertThat(node.chargedBytes()).isZero();
                      test.completeNow();
                    });
            default -> test.failNow("Unexpected " + report);
          }
        });

    order(new Order.Prepare(topology, -1, false), test);
  }

  @Test
  void reportsAFailureAndStillAnswersTheOrderToStop(VertxTestContext test) {
    Checkpoint failed = test.checkpoint();
    Checkpoint stopped = test.checkpoint();
    node.addMixer(
        QUERY,
        report -> {
          switch (report) {
            case Report.Prepared _ ->
                order(
                    new Order.Start(
                        QUERY, List.of(new Order.Grant(QUERY, 0, List.of(0, 1, 2), splits, true))),
                    test);
            case Report.Failed failure -> {
              test.verify(() -> assertThat(failure.message()).contains("division by zero"));
              failed.flag();
              order(new Order.Stop(QUERY), test);
            }
            case Report.Stopped _ -> {
              test.verify(() -> assertThat(node.chargedBytes()).isZero());
              stopped.flag();
            }
            default -> test.failNow("Unexpected " + report);
          }
        });

    order(
        new Order.Prepare(
            scanWhere(Expr.call(Operators.LESS, BOOL, X, Expr.call("div", INT64, X, X))),
            -1,
            false),
        test);
  }
}
