package dev.freshet.engine.function.aggregate;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.util.Objects.requireNonNull;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// APPROX_TOP_COUNT and APPROX_TOP_SUM. It is exact until it has met some thousands of distinct
/// values, and then forgets the lighter half whenever it is full.
final class TopValues implements Summaries.Summary {
  private static final int MIN_CAPACITY = 10_000;
  private static final int CAPACITY_PER_WANTED = 10;
  private static final long MAX_WANTED = 100_000;
  private static final int ENTRY_BYTES = 80;

  /// The heaviest first. A value that has had only NULL weights comes last.
  private static final Comparator<Entry> RANKING =
      Comparator.<Entry, Boolean>comparing(entry -> entry.weight == null)
          .thenComparing(
              (a, b) -> a.weight == null || b.weight == null ? 0 : compare(b.weight, a.weight))
          .thenComparing(entry -> entry.item);

  private final ArrayType resultType;
  private final Map<Item, Entry> entries = new HashMap<>();
  private long wanted;
  private long bytes;

  private static final class Entry {
    final Item item;
    @Nullable Number weight;

    Entry(Item item) {
      this.item = item;
    }
  }

  TopValues(Type resultType) {
    this.resultType = (ArrayType) resultType;
  }

  /// The result of a call with these arguments: the value, perhaps a weight, and how many to give.
  static Type resultType(List<Type> arguments) {
    return new ArrayType(
        new StructType(
            List.of(
                new StructType.Field("value", arguments.getFirst()),
                new StructType.Field(arguments.size() == 2 ? "count" : "sum", arguments.get(1)))));
  }

  static Type stateType(Type resultType) {
    return StructType.anonymous(List.of(ScalarType.INT64, resultType));
  }

  @Override
  public void add(List<FlatVector> inputs, int row) {
    if (!(inputs.getLast().get(row) instanceof Long number) || number < 1 || number > MAX_WANTED) {
      throw invalidQuery("The number of top values must be from 1 to " + MAX_WANTED);
    }
    wanted = number;
    Number weight = inputs.size() == 2 ? Long.valueOf(1) : (Number) inputs.get(1).get(row);
    if (weight != null && (weight.doubleValue() < 0 || Double.isNaN(weight.doubleValue()))) {
      throw invalidQuery("APPROX_TOP_SUM does not support negative or NaN weights: " + weight);
    }
    add(new Item(inputs.getFirst(), row), weight);
  }

  private void add(Item item, @Nullable Number weight) {
    Entry entry = entries.get(item);
    if (entry == null) {
      makeRoom();
      entry = new Entry(item.kept());
      entries.put(entry.item, entry);
      bytes += ENTRY_BYTES + entry.item.keptBytes();
    }
    if (weight != null) {
      entry.weight = entry.weight == null ? weight : sum(entry.weight, weight);
    }
  }

  private void makeRoom() {
    if (entries.size() >= Math.max(MIN_CAPACITY, CAPACITY_PER_WANTED * wanted)) {
      List<Entry> ranked = entries.values().stream().sorted(RANKING).toList();
      for (Entry light : ranked.subList(ranked.size() / 2, ranked.size())) {
        entries.remove(light.item);
        bytes -= ENTRY_BYTES + light.item.keptBytes();
      }
    }
  }

  private Number sum(Number a, Number b) {
    if (a instanceof BigDecimal decimal) {
      return Decimals.normalize((ScalarType) part(1), decimal.add((BigDecimal) b));
    }
    if (a instanceof Double real) {
      return real + b.doubleValue();
    }
    long sum = a.longValue() + b.longValue();
    if (sum < 0) {
      throw invalidQuery("int64 overflow: " + a + " + " + b);
    }
    return sum;
  }

  private static int compare(Number a, Number b) {
    return switch (a) {
      case BigDecimal decimal -> decimal.compareTo((BigDecimal) b);
      case Double real -> real.compareTo((Double) b);
      default -> Long.compare(a.longValue(), b.longValue());
    };
  }

  private Type part(int index) {
    return ((StructType) resultType.element()).fields().get(index).type();
  }

  @Override
  public void merge(Object state) {
    List<?> parts = (List<?>) state;
    wanted = (Long) requireNonNull(parts.get(0));
    for (Object each : (List<?>) requireNonNull(parts.get(1))) {
      List<?> pair = (List<?>) requireNonNull(each);
      add(Item.of(part(0), pair.get(0)), (Number) pair.get(1));
    }
  }

  @Override
  public @Nullable Object state() {
    return entries.isEmpty() ? null : List.of(wanted, top(entries.size()));
  }

  @Override
  public @Nullable Object result() {
    return entries.isEmpty() ? null : top(wanted);
  }

  private List<List<@Nullable Object>> top(long count) {
    return entries.values().stream()
        .sorted(RANKING)
        .limit(count)
        .map(entry -> Arrays.<@Nullable Object>asList(entry.item.value(), entry.weight))
        .toList();
  }

  @Override
  public long retainedBytes() {
    return 96 + bytes;
  }
}
