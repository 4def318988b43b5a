package dev.freshet.cluster.membership;

import io.vertx.core.VertxOptions;

/// Sizes a node's Vert.x.
final class EventLoops {
  private EventLoops() {}

  /// Event loops only move bytes, so one serves two compute threads.
  static VertxOptions serving(int computeThreads) {
    return new VertxOptions().setEventLoopPoolSize(Math.ceilDiv(computeThreads, 2));
  }
}
