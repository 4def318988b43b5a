package dev.freshet.sql.relation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// The few operations on lists that every pass over a plan needs.
public final class Lists {
  private Lists() {}

  public static <T, R> List<R> map(List<T> items, Function<? super T, ? extends R> function) {
    List<R> mapped = new ArrayList<>(items.size());
    for (T item : items) {
      mapped.add(function.apply(item));
    }
    return mapped;
  }

  public static <T> List<T> filter(List<T> items, Predicate<? super T> test) {
    List<T> kept = new ArrayList<>();
    for (T item : items) {
      if (test.test(item)) {
        kept.add(item);
      }
    }
    return kept;
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /// The items of both lists, each once.
  public static <T> List<T> union(List<? extends T> first, List<? extends T> second) {
    Set<T> both = new LinkedHashSet<>(first);
    both.addAll(second);
    return List.copyOf(both);
  }

  /// Pairs each key with the value at its position.
  public static <K, V> Map<K, V> zip(List<K> keys, List<? extends V> values) {
    Map<K, V> pairs = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      pairs.put(keys.get(i), values.get(i));
    }
    return pairs;
  }

  /// Rewrites each item, and gives the list itself if none changed.
  public static <T> List<T> rewrite(List<T> items, UnaryOperator<T> rewriter) {
    List<T> rewritten = items;
    for (int i = 0; i < items.size(); i++) {
      T item = rewriter.apply(items.get(i));
      if (!same(item, items.get(i))) {
        rewritten = same(rewritten, items) ? new ArrayList<>(items) : rewritten;
        rewritten.set(i, item);
      }
    }
    return rewritten;
  }

  /// Whether a rewrite left a value alone. Comparing two plans by `equals` would walk them whole.
  @SuppressWarnings("ReferenceEquality")
  public static boolean same(Object rewritten, Object original) {
    return rewritten == original;
  }
}
