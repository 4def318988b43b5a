package dev.freshet.sql.planning.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Exchange;
import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.sql.relation.Relation;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/// Numbers stages and exchanges, and records which feeds which. A stage is closed after those that
/// feed it, which gives the order that a plan needs.
final class Wiring {
  private final List<Sender> senders = new ArrayList<>();
  private final List<Exchange> exchanges = new ArrayList<>();
  private final IdentityHashMap<Relation.Exchange, Integer> ids = new IdentityHashMap<>();

  /// A closed stage, and the exchanges that it feeds so far.
  record Sender(Pipeline pipeline, List<Integer> outputs) {
    void feed(int exchange) {
      outputs.add(exchange);
    }

    Placement placement() {
      return pipeline.placement();
    }
  }

  Sender close(Pipeline pipeline) {
    senders.add(new Sender(pipeline, new ArrayList<>()));
    return senders.getLast();
  }

  int open(Distribution distribution, List<Integer> keys, boolean buffered) {
    exchanges.add(new Exchange(exchanges.size(), distribution, keys, buffered));
    return exchanges.size() - 1;
  }

  int open(Relation.Exchange node, List<Integer> keys) {
    int id = open(node.distribution(), keys, false);
    ids.put(node, id);
    return id;
  }

  /// The id of an exchange that is already open.
  int idOf(Relation.Exchange node) {
    return requireNonNull(ids.get(node));
  }

  Stages finish(Pipeline mixer) {
    List<CutStage> stages = new ArrayList<>();
    for (Sender sender : senders) {
      stages.add(sender.pipeline().finish(stages.size(), sender.placement(), sender.outputs()));
    }
    stages.add(mixer.finish(stages.size(), Placement.MIXER, List.of()));
    return new Stages(stages, exchanges);
  }
}
