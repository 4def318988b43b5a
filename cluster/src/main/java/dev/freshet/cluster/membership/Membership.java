package dev.freshet.cluster.membership;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.function.Consumer;

/// This node's view of the cluster. No method blocks.
public interface Membership {
  /// The Vert.x whose event bus reaches every member.
  Vertx vertx();

  Member self();

  /// The members that have announced themselves, in the same order on every node.
  List<Member> members();

  /// Tells the others that this node is listening, so that they may send it work.
  Future<Void> announce();

  /// Tells the others to send this node no new work. It stays reachable for the work that it has.
  Future<Void> withdraw();

  /// Calls `listener`, on any thread, with the id of each member that leaves or is lost.
  void onDeparture(Consumer<String> listener);

  /// Leaves the cluster, and closes Vert.x.
  Future<Void> close();
}
