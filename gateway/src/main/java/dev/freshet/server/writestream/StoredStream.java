package dev.freshet.server.writestream;

import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.SenderPosition;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.change.ChangeRequest;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import java.util.Optional;
import java.util.stream.Stream;

/// A stream as one version of its dataset has it. A change applies only while it is still so.
public record StoredStream(String id, SenderPosition position, StreamState state) {
  static final String PREFIX = "stream:";

  /// The stream, unless it has expired or belongs to another table.
  public static Optional<StoredStream> find(
      Dataset dataset, Entity.Table table, String id, long now) {
    return Optional.ofNullable(dataset.positions().get(PREFIX + id))
        .map(position -> of(PREFIX + id, position))
        .filter(it -> it.state.tableId().equals(table.id()) && !it.state.hasExpired(now));
  }

  /// A dataset's streams, expired ones too.
  static Stream<StoredStream> all(Dataset dataset) {
    // A sender may have claimed such a name for itself.
    return dataset.positions().entrySet().stream()
        .filter(it -> isSender(it.getKey()) && it.getValue().position().startsWith("{\"tableId\""))
        .map(it -> of(it.getKey(), it.getValue()));
  }

  /// The files of the rows that a dataset's streams have acknowledged, and no table has yet.
  public static Stream<DataFile> stagedFiles(Dataset dataset, long now) {
    return all(dataset)
        .map(StoredStream::state)
        .filter(state -> !state.hasExpired(now))
        .flatMap(state -> state.staged().stream());
  }

  static StoredStream of(String sender, SenderPosition position) {
    return new StoredStream(
        sender.substring(PREFIX.length()),
        position,
        StreamState.parse(sender, position.position()));
  }

  public static boolean isSender(String name) {
    return name.startsWith(PREFIX);
  }

  String sender() {
    return PREFIX + id;
  }

  boolean isCurrent(Transaction transaction) {
    return transaction.position(sender()).equals(Optional.of(position));
  }

  void become(StreamState next, Transaction transaction) {
    transaction.setPosition(sender(), new SenderPosition(position.epoch(), next.text(), false));
  }

  ChangeRequest.Advance advanceTo(StreamState next) {
    return new ChangeRequest.Advance(
        sender(), position.epoch(), position.position(), next.text(), false);
  }
}
