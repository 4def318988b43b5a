package dev.freshet.engine.window;

import static dev.freshet.storage.type.ScalarType.NUMERIC;

import dev.freshet.engine.plan.WindowCall;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/// PERCENTILE_CONT and PERCENTILE_DISC, over partitions that are sorted by the argument.
final class Percentile implements PageFunction {
  private final WindowCall call;
  private final Tape.Cursor values;
  private final BigDecimal share;
  private final boolean interpolates;
  private long knownPartition = -1;
  private @Nullable Object known;

  Percentile(Site site, boolean interpolates) {
    this.call = site.call();
    this.values = site.argument();
    this.share =
        site.number() instanceof BigDecimal exact
            ? exact
            : new BigDecimal(site.number().doubleValue());
    this.interpolates = interpolates;
  }

  @Override
  public Vector evaluate(Page page) {
    VectorBuilder results = VectorBuilder.of(call.type());
    int[] codes = new int[page.size()];
    for (int i = 0; i < page.size(); i++) {
      long start = page.partitions().starts()[i];
      if (start != knownPartition) {
        known = of(start, page.partitions().ends()[i]);
      }
      if (start != knownPartition || i == 0) {
        results.append(known);
      }
      knownPartition = start;
      codes[i] = results.size() - 1;
    }
    return new DictionaryVector(page.size(), codes, results.build());
  }

  private @Nullable Object of(long start, long end) {
    long first = start;
    while (call.ignoreNulls() && first < end && values.isNull(first)) {
      first++;
    }
    if (first == end) {
      return null;
    }
    if (!interpolates) {
      BigDecimal rank = share.multiply(BigDecimal.valueOf(end - first));
      return values.get(
          first + Math.max(0, rank.setScale(0, RoundingMode.CEILING).longValue() - 1));
    }
    BigDecimal place = share.multiply(BigDecimal.valueOf(end - first - 1));
    BigDecimal weight = place.subtract(BigDecimal.valueOf(place.longValue()));
    Object below = values.get(first + place.longValue());
    if (weight.signum() == 0) {
      return below;
    }
    Object above = values.get(first + place.longValue() + 1);
    return below == null || above == null || below.equals(above)
        ? above
        : between(below, above, weight);
  }

  private Object between(Object below, Object above, BigDecimal weight) {
    BigDecimal rest = BigDecimal.ONE.subtract(weight);
    if (below instanceof Double low && above instanceof Double high) {
      if (!Double.isFinite(low) || !Double.isFinite(high)) {
        return low + high;
      }
      return new BigDecimal(low)
          .multiply(rest)
          .add(new BigDecimal(high).multiply(weight))
          .doubleValue();
    }
    BigDecimal exact =
        ((BigDecimal) below).multiply(rest).add(((BigDecimal) above).multiply(weight));
    return exact.setScale(
        call.type() == NUMERIC ? Decimals.SCALE : BigNumerics.SCALE, RoundingMode.HALF_UP);
  }
}
