package dev.freshet.shard;

import dev.freshet.cluster.exchange.Channel;
import dev.freshet.engine.plan.PlanCodec;

/// Orders and reports as bytes.
record ControlWire<M>(Class<M> type) implements Channel.Wire<M> {
  /// Made on first use, which a node on its own never comes to.
  private static final class Holder {
    static final PlanCodec CODEC = new PlanCodec(Order.class, Report.class);
  }

  @Override
  public byte[] encode(M message) {
    return Holder.CODEC.encode(message);
  }

  @Override
  public M decode(byte[] bytes) {
    return Holder.CODEC.decode(bytes, type);
  }
}
