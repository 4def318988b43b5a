package dev.freshet.engine.function.aggregate;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.util.Objects.requireNonNull;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// APPROX_QUANTILES, on levels of values of which each stands for twice as many as those below.
///
/// A full level is sorted, and every second value moves up. So the answer is exact for up to
/// [#LEVEL_SIZE] values, and for more its ranks are off by about a thousandth at most. The
/// library's sketches of this kind need a byte form for each type; here the state is an ordinary
/// vector.
final class Quantiles implements Summaries.Summary {
  private static final int LEVEL_SIZE = 8192;
  private static final long MAX_QUANTILES = 100_000;

  private final Type type;
  private final boolean skipsNulls;
  private final List<List<Item>> levels = new ArrayList<>();

  /// The least and the greatest, once there is a value.
  private final List<Item> ends = new ArrayList<>();

  private long quantiles;
  private long bytes;
  private boolean promotesOdd;

  private record Weighted(Item item, long weight) {}

  Quantiles(Type type, boolean skipsNulls) {
    this.type = type;
    this.skipsNulls = skipsNulls;
  }

  /// The number of quantiles, the ends, and each value with its level.
  static Type stateType(Type type) {
    return StructType.anonymous(
        List.of(
            ScalarType.INT64,
            new ArrayType(type),
            new ArrayType(StructType.anonymous(List.of(type, ScalarType.INT64)))));
  }

  @Override
  public void add(List<FlatVector> inputs, int row) {
    if (!(inputs.get(1).get(row) instanceof Long number) || number < 1 || number > MAX_QUANTILES) {
      throw invalidQuery(
          "The second argument to APPROX_QUANTILES must be from 1 to " + MAX_QUANTILES);
    }
    quantiles = number;
    if (!(skipsNulls && inputs.getFirst().isNull(row))) {
      Item item = new Item(inputs.getFirst(), row).kept();
      stretchTo(item);
      put(item, 0);
    }
  }

  private void stretchTo(Item item) {
    if (ends.isEmpty()) {
      Collections.addAll(ends, item, item);
    } else if (item.compareTo(ends.getFirst()) < 0) {
      ends.set(0, item);
    } else if (item.compareTo(ends.getLast()) > 0) {
      ends.set(1, item);
    }
  }

  private void put(Item item, int level) {
    while (levels.size() <= level) {
      levels.add(new ArrayList<>());
    }
    List<Item> items = levels.get(level);
    if (items.size() == LEVEL_SIZE) {
      items.sort(null);
      promotesOdd = !promotesOdd;
      for (int i = promotesOdd ? 1 : 0; i < LEVEL_SIZE; i += 2) {
        put(items.get(i), level + 1);
      }
      bytes -= items.stream().mapToLong(Item::keptBytes).sum();
      items.clear();
    }
    items.add(item);
    bytes += item.keptBytes();
  }

  @Override
  public void merge(Object state) {
    List<?> parts = (List<?>) state;
    quantiles = (Long) requireNonNull(parts.get(0));
    ((List<?>) requireNonNull(parts.get(1))).forEach(end -> stretchTo(Item.of(type, end)));
    for (Object each : (List<?>) requireNonNull(parts.get(2))) {
      List<?> pair = (List<?>) requireNonNull(each);
      put(Item.of(type, pair.get(0)), ((Long) requireNonNull(pair.get(1))).intValue());
    }
  }

  @Override
  public @Nullable Object state() {
    List<List<@Nullable Object>> values = new ArrayList<>();
    for (int level = 0; level < levels.size(); level++) {
      for (Item item : levels.get(level)) {
        values.add(Arrays.<@Nullable Object>asList(item.value(), (long) level));
      }
    }
    return ends.isEmpty()
        ? null
        : List.of(
            quantiles,
            Arrays.<@Nullable Object>asList(ends.getFirst().value(), ends.getLast().value()),
            values);
  }

  @Override
  public @Nullable Object result() {
    if (ends.isEmpty()) {
      return null;
    }
    List<Weighted> sorted = new ArrayList<>();
    for (int level = 0; level < levels.size(); level++) {
      for (Item item : levels.get(level)) {
        sorted.add(new Weighted(item, 1L << level));
      }
    }
    sorted.sort(Comparator.comparing(Weighted::item));
    long total = sorted.stream().mapToLong(Weighted::weight).sum();
    List<@Nullable Object> boundaries = new ArrayList<>();
    boundaries.add(ends.getFirst().value());
    long rank = 0;
    for (Weighted each : sorted) {
      rank += each.weight();
      while (boundaries.size() < quantiles && rank * quantiles >= boundaries.size() * total) {
        boundaries.add(each.item().value());
      }
    }
    boundaries.add(ends.getLast().value());
    return boundaries;
  }

  @Override
  public long retainedBytes() {
    return 128 + bytes;
  }
}
