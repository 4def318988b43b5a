package dev.freshet.storage.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/// What a dataset's last commits did, so that those who follow it need not read the log.
final class RecentChanges {
  /// In masks, of a few hundred bytes each as a rule.
  private static final int MAX_WEIGHT = 20_000;

  private static final int COMMIT_WEIGHT = 20;

  private final NavigableMap<Long, List<TableChange>> commits = new TreeMap<>();
  private int weight;

  synchronized void add(long version, List<TableChange> changes) {
    if (commits.putIfAbsent(version, changes) == null) {
      weight += weigh(changes);
    }
    while (weight > MAX_WEIGHT && commits.size() > 1) {
      weight -= weigh(commits.pollFirstEntry().getValue());
    }
  }

  /// What the commits after `from` and up to `to` did, if all are here.
  synchronized Optional<List<TableChange>> between(long from, long to) {
    Map<Long, List<TableChange>> found = commits.subMap(from, false, to, true);
    if (found.size() < to - from) {
      return Optional.empty();
    }
    List<TableChange> changes = new ArrayList<>();
    found.values().forEach(changes::addAll);
    return Optional.of(changes);
  }

  private static int weigh(List<TableChange> changes) {
    return COMMIT_WEIGHT
        + changes.stream()
            .mapToInt(it -> it instanceof TableChange.Rows rows ? rows.deleted().size() : 0)
            .sum();
  }
}
