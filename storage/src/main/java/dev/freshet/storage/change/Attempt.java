package dev.freshet.storage.change;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.SenderPosition;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Gatherers;

/// A group of requests, worked out against one version of their dataset. A request that fails is
/// left out whole, and the others go on as if it had not been sent.
final class Attempt {
  private static final int FILES_AT_ONCE = 8;

  private final Dataset base;
  private final List<ChangeRequest> requests;
  private final Map<Integer, List<BadRow>> refused = new HashMap<>();
  private final List<Outcome> outcomes = new ArrayList<>();
  private final Map<String, SenderPosition> moved = new HashMap<>();
  private final List<TableMerge> merges = new ArrayList<>();

  Attempt(Dataset base, List<ChangeRequest> requests, TableCaches caches) {
    this.base = base;
    this.requests = requests;
    // Only the first refusal is sure: a later request may have met the rows of the refused one.
    for (boolean settled = false; !settled; ) {
      merge(caches);
      Map<Integer, List<BadRow>> bad = new HashMap<>();
      for (TableMerge merge : merges) {
        merge.forEachRefusal(
            (row, request) -> bad.computeIfAbsent(request, _ -> new ArrayList<>()).add(row));
      }
      bad.entrySet().stream()
          .min(Map.Entry.comparingByKey())
          .ifPresent(first -> refused.put(first.getKey(), first.getValue()));
      settled = bad.isEmpty();
    }
  }

  private void merge(TableCaches caches) {
    outcomes.clear();
    moved.clear();
    merges.clear();
    Map<String, List<TableMerge.Part>> parts = new LinkedHashMap<>();
    Set<String> truncated = new HashSet<>();
    for (int number = 0; number < requests.size(); number++) {
      ChangeRequest request = requests.get(number);
      Outcome outcome = admit(request, number);
      outcomes.add(outcome);
      if (!outcome.equals(new Outcome.Committed(false))) {
        continue;
      }
      ChangeRequest.Advance advance = request.advance();
      if (advance != null) {
        moved.put(
            advance.name(),
            new SenderPosition(advance.epoch(), advance.to(), advance.holdsTombstones()));
      }
      for (int change = 0; change < request.changes().size(); change++) {
        TableWrite write = request.changes().get(change);
        List<TableMerge.Part> pending =
            parts.computeIfAbsent(write.table(), _ -> new ArrayList<>());
        switch (write) {
          case TableWrite.Rows rows -> pending.add(new TableMerge.Part(number, change, rows));
          case TableWrite.Truncate(String table) -> {
            pending.clear();
            truncated.add(table);
          }
        }
      }
    }
    parts.forEach(
        (name, pending) ->
            merges.add(
                new TableMerge(
                    TableWrite.target(base, name), truncated.contains(name), pending, caches)));
  }

  private Outcome admit(ChangeRequest request, int number) {
    try {
      ChangeRequest.Advance advance = request.advance();
      if (advance != null) {
        SenderPosition position =
            moved.getOrDefault(
                advance.name(), Senders.claimed(base, advance.name(), advance.epoch()));
        if (position.position().equals(advance.to())) {
          return new Outcome.Committed(true);
        }
        if (!position.position().equals(advance.from())) {
          return new Outcome.OutOfStep(position.position());
        }
      }
      for (TableWrite write : request.changes()) {
        Entity.Table table = TableWrite.target(base, write.table());
        if (write instanceof TableWrite.Rows rows && !rows.layout().equals(table.layout())) {
          return new Outcome.LayoutChanged();
        }
      }
    } catch (FreshetException failure) {
      return Outcome.Failed.of(failure);
    }
    List<BadRow> bad = refused.get(number);
    return bad == null ? new Outcome.Committed(false) : new Outcome.Refused(bad);
  }

  /// Whether `other` is the same in all that was read, so that the files need not be made again.
  boolean holdsFor(Dataset other) {
    return requests.stream()
        .allMatch(
            request ->
                request.changes().stream()
                        .allMatch(it -> base.find(it.table()).equals(other.find(it.table())))
                    && (request.advance() == null || base.positions().equals(other.positions())));
  }

  /// Several tables' files go side by side, since each mostly waits for the store.
  void write(BlobStore store, Instant now) {
    Function<TableMerge, TableMerge> write =
        merge -> {
          merge.write(store, now);
          return merge;
        };
    (merges.size() == 1
            ? merges.stream().map(write)
            : merges.stream().gather(Gatherers.mapConcurrent(FILES_AT_ONCE, write)))
        .forEach(_ -> {});
  }

  void applyTo(Transaction transaction) {
    merges.forEach(merge -> merge.applyTo(transaction));
    moved.forEach(transaction::setPosition);
  }

  /// Each request's outcome, now that the transaction has committed.
  List<Outcome> committed(Instant now, WriteCounters counters) {
    merges.forEach(merge -> merge.committed(now, counters));
    return List.copyOf(outcomes);
  }

  void discard(BlobStore store) {
    merges.forEach(merge -> merge.discard(store));
  }
}
