package dev.freshet.cluster.membership;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.vertx.core.impl.transports.NioTransport;
import io.vertx.core.net.TcpConfig;
import io.vertx.core.transport.Transport;
import org.jspecify.annotations.Nullable;

/// Vert.x's usual transport, whose HTTP servers pass over `Upgrade: h2c`.
///
/// One switch of Vert.x turns on both the HTTP/2 that gRPC opens with and that upgrade, which curl
/// and Java's client ask for. An upgraded request's body has no flow control, and can hang. No
/// other hook sees a connection before its first request.
final class NoUpgradeTransport extends NioTransport implements Transport {
  /// The name of the handler that upgrades, in a connection's pipeline.
  private static final String UPGRADER = "h2c";

  /// Vert.x has chosen a protocol once it has this much, which is too little for an `Upgrade`.
  private static final int PREFACE_BYTES = 24;

  @Override
  public String name() {
    return "nio";
  }

  @Override
  public boolean available() {
    return true;
  }

  @Override
  public @Nullable Throwable unavailabilityCause() {
    return null;
  }

  @Override
  public NioTransport implementation() {
    return this;
  }

  @Override
  public void configure(TcpConfig config, boolean domainSocket, ServerBootstrap bootstrap) {
    super.configure(config, domainSocket, bootstrap);
    bootstrap.handler(new Acceptor());
  }

  private static final class Acceptor extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
      ((Channel) accepted).pipeline().addFirst(new Opening());
      context.fireChannelRead(accepted);
    }
  }

  /// Lets the first bytes by, and then puts a [Decliner] before the upgrader, if there is one.
  private static final class Opening extends ChannelInboundHandlerAdapter {
    private int wanted = PREFACE_BYTES;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      ByteBuf bytes = (ByteBuf) message;
      if (bytes.readableBytes() <= wanted) {
        wanted -= bytes.readableBytes();
        context.fireChannelRead(bytes);
        return;
      }
      context.fireChannelRead(context.alloc().buffer(wanted).writeBytes(bytes, wanted));
      if (context.pipeline().get(UPGRADER) != null) {
        context.pipeline().addBefore(UPGRADER, "decliner", new Decliner());
      }
      context.pipeline().remove(this);
      context.fireChannelRead(bytes);
    }
  }

  /// Only a connection's first request can upgrade it.
  private static final class Decliner extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (message instanceof HttpRequest request
          && request.headers().contains(HttpHeaderNames.UPGRADE, "h2c", true)) {
        request.headers().remove(HttpHeaderNames.UPGRADE);
      }
      context.pipeline().remove(this);
      context.fireChannelRead(message);
    }
  }
}
