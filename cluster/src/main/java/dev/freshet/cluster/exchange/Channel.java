package dev.freshet.cluster.exchange;

import dev.freshet.cluster.membership.Membership;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageCodec;
import io.vertx.core.eventbus.MessageProducer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One kind of message, sent to a node by its id. Messages to a node arrive in the order sent.
///
/// Within a node a message passes by reference. Between nodes the sender's thread encodes it and
/// the listener's context decodes it.
public final class Channel<M> {
  /// How messages cross between nodes.
  public interface Wire<M> {
    byte[] encode(M message);

    M decode(byte[] bytes);
  }

  private final Membership membership;
  private final String name;
  private final Class<M> type;
  private final Wire<M> wire;
  private final EventBus bus;
  private final MessageProducer<M> toSelf;

  /// The clustered bus keeps the order only of what one context sends.
  private final Context sender;

  private volatile @Nullable Consumer<M> direct;

  /// Makes the node's only channel of this name. Call it from an event loop.
  public Channel(Membership membership, String name, Class<M> type, Wire<M> wire) {
    this.membership = membership;
    this.name = name;
    this.type = type;
    this.wire = wire;
    this.bus = membership.vertx().eventBus().registerCodec(new ByReference(name));
    this.sender = membership.vertx().getOrCreateContext();
    this.toSelf =
        bus.sender(address(self()), new DeliveryOptions().setCodecName(name).setLocalOnly(true));
  }

  public String self() {
    return membership.self().id();
  }

  /// Hands this node's messages to `listener`, on the caller's context.
  public Future<Void> listen(Consumer<M> listener) {
    return bus.consumer(
            address(self()),
            message ->
                listener.accept(
                    message.body() instanceof byte[] bytes
                        ? wire.decode(bytes)
                        : type.cast(message.body())))
        .completion();
  }

  /// The same for a listener that is thread-safe and never blocks. It hears what this node sends on
  /// the sender's own thread, which saves waking another.
  public Future<Void> listenOnAnyThread(Consumer<M> listener) {
    direct = listener;
    return listen(listener);
  }

  /// Sends a message. `onFailure` hears if it could not leave; silence does not mean it arrived.
  public void send(String node, M message, Consumer<FreshetException> onFailure) {
    Consumer<M> listener = direct;
    if (listener != null && node.equals(self())) {
      listener.accept(message);
      return;
    }
    Consumer<Throwable> report =
        cause ->
            onFailure.accept(
                new FreshetException(
                    Reason.NODE_LOST, "Node " + node + " cannot be reached", cause));
    if (node.equals(self())) {
      toSelf.write(message).onFailure(report::accept);
    } else {
      byte[] bytes = wire.encode(message);
      sender.runOnContext(_ -> bus.sender(address(node)).write(bytes).onFailure(report::accept));
    }
  }

  private String address(String node) {
    return "freshet." + name + "." + node;
  }

  private record ByReference(String name) implements MessageCodec<Object, Object> {
    @Override
    public Object transform(Object message) {
      return message;
    }

    @Override
    public void encodeToWire(Buffer buffer, Object message) {
      throw new IllegalStateException("A reference cannot leave its node");
    }

    @Override
    public Object decodeFromWire(int position, Buffer buffer) {
      throw new IllegalStateException("A reference cannot leave its node");
    }

    @Override
    public byte systemCodecID() {
      return -1;
    }
  }
}
