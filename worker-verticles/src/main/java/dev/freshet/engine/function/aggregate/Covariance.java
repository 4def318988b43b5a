package dev.freshet.engine.function.aggregate;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// CORR, COVAR_POP and COVAR_SAMP, by Welford's method, over the rows where neither value is NULL.
final class Covariance implements Summaries.Summary {
  static final Type STATE = StructType.anonymous(Collections.nCopies(6, ScalarType.FLOAT64));

  enum Kind {
    POPULATION,
    SAMPLE,
    CORRELATION
  }

  private final Kind kind;
  private double count;
  private double meanX;
  private double meanY;
  private double xx;
  private double yy;
  private double xy;

  Covariance(Kind kind) {
    this.kind = kind;
  }

  @Override
  public void add(List<FlatVector> inputs, int row) {
    if (inputs.get(0).get(row) instanceof Double x && inputs.get(1).get(row) instanceof Double y) {
      // An infinite value spoils the result, even as the only one.
      double spoiled = Double.isFinite(x) && Double.isFinite(y) ? 0 : Double.NaN;
      merge(1, x, y, spoiled, spoiled, spoiled);
    }
  }

  @Override
  public void merge(Object state) {
    double[] parts =
        ((List<?>) state).stream().mapToDouble(part -> (Double) requireNonNull(part)).toArray();
    merge(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
  }

  private void merge(double rows, double x, double y, double moreXx, double moreYy, double moreXy) {
    double share = rows / (count + rows);
    double dx = x - meanX;
    double dy = y - meanY;
    double weight = count * share;
    xx += moreXx + dx * (dx * weight);
    yy += moreYy + dy * (dy * weight);
    xy += moreXy + dx * (dy * weight);
    meanX += dx * share;
    meanY += dy * share;
    count += rows;
  }

  @Override
  public @Nullable Object state() {
    return count == 0 ? null : List.of(count, meanX, meanY, xx, yy, xy);
  }

  @Override
  public @Nullable Object result() {
    if (count < (kind == Kind.POPULATION ? 1 : 2)) {
      return null;
    }
    if (Double.isInfinite(xy) || (kind == Kind.CORRELATION && Double.isInfinite(xx + yy))) {
      throw FreshetException.invalidQuery(
          "double overflow: the covariance is beyond the range of FLOAT64");
    }
    return switch (kind) {
      case POPULATION -> xy / count;
      case SAMPLE -> xy / (count - 1);
      case CORRELATION -> Math.clamp(xy / spreads(), -1, 1);
    };
  }

  /// One root is the more exact, where the product is in range.
  private double spreads() {
    double product = xx * yy;
    return product >= Double.MIN_NORMAL && Double.isFinite(product)
        ? Math.sqrt(product)
        : Math.sqrt(xx) * Math.sqrt(yy);
  }

  @Override
  public long retainedBytes() {
    return 72;
  }
}
