package dev.freshet.cluster.membership;

import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;

/// Sets up a node's Vert.x.
final class EventLoops {
  private EventLoops() {}

  /// Each server of this Vert.x speaks HTTP/2 only to a client that opens with it.
  static VertxBuilder builder(VertxOptions options) {
    return Vertx.builder().with(options).withTransport(new NoUpgradeTransport());
  }

  /// Event loops only move bytes, so one serves two compute threads.
  static VertxOptions serving(int computeThreads) {
    return new VertxOptions().setEventLoopPoolSize(Math.ceilDiv(computeThreads, 2));
  }
}
