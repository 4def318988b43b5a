package dev.freshet.shard.owner;

import dev.freshet.cluster.exchange.Channel;
import dev.freshet.engine.plan.PlanCodec;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.change.Outcome;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.table.DatasetName;

/// What gateways and owners tell each other. An `id` is unique among all nodes.
sealed interface OwnerMessage {
  record Submit(String id, String sender, ChangeRequest request) implements OwnerMessage {}

  /// Asks the owner to commit nothing until a [Release], or for this long.
  record Hold(String id, String sender, DatasetName dataset, long millis) implements OwnerMessage {}

  record Release(String id) implements OwnerMessage {}

  /// Ends a [Submit], or says that a [Hold] has begun.
  record Answer(String id, Outcome outcome) implements OwnerMessage {}

  final class Wire implements Channel.Wire<OwnerMessage> {
    /// Made on first use, which a node on its own never comes to.
    private static final class Holder {
      static final PlanCodec CODEC =
          new PlanCodec(OwnerMessage.class, TableWrite.class, Outcome.class);
    }

    @Override
    public byte[] encode(OwnerMessage message) {
      return Holder.CODEC.encode(message);
    }

    @Override
    public OwnerMessage decode(byte[] bytes) {
      return Holder.CODEC.decode(bytes, OwnerMessage.class);
    }
  }
}
