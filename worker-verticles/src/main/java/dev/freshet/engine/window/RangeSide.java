package dev.freshet.engine.window;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.SortKey;
import java.math.BigDecimal;

/// One end of RANGE frames that lies at an offset from the row's key. It only moves forward.
///
/// NULL and NaN are at no distance from themselves, and beyond any distance from other keys.
final class RangeSide implements Frames.Side {
  private final SortKey key;
  private final Tape.Cursor keys;
  private final Target target;
  private final boolean isEnd;
  private long row;

  /// A key plus the offset, which may lie outside the key's type.
  private interface Target {
    void aim(FlatVector keys, int row);

    /// Orders a key, ascending, against the target.
    int compare(FlatVector keys, int row);
  }

  RangeSide(Site site, Object offset, boolean follows, boolean isEnd) {
    this.key = site.order().getFirst();
    this.keys = site.tape().new Cursor(key.column());
    this.isEnd = isEnd;
    boolean adds = follows != key.descending();
    this.target =
        switch (offset) {
          case Long whole -> new LongTarget(adds ? whole : -whole);
          case Double real -> new DoubleTarget(adds ? real : -real);
          default -> new DecimalTarget(adds ? (BigDecimal) offset : ((BigDecimal) offset).negate());
        };
  }

  @Override
  public void find(Page page, long[] rows) {
    FlatVector own = (FlatVector) page.rows().column(key.column());
    for (int i = 0; i < page.size(); i++) {
      if (own.isNull(i) || (own instanceof DoubleVector reals && Double.isNaN(reals.values()[i]))) {
        rows[i] = (isEnd ? page.peers().ends() : page.peers().starts())[i];
        continue;
      }
      target.aim(own, i);
      row = Math.max(row, page.partitions().starts()[i]);
      while (row < page.partitions().ends()[i] && liesBefore()) {
        row++;
      }
      rows[i] = row;
    }
  }

  private boolean liesBefore() {
    FlatVector values = keys.seek(row);
    if (values.isNull(keys.offset(row))) {
      return key.nullsFirst();
    }
    int order = target.compare(values, keys.offset(row));
    return order == 0 ? isEnd : (order < 0) != key.descending();
  }

  private static final class LongTarget implements Target {
    private final long offset;
    private long sum;
    private boolean overflows;

    LongTarget(long offset) {
      this.offset = offset;
    }

    @Override
    public void aim(FlatVector keys, int row) {
      long value = ((LongVector) keys).values()[row];
      sum = value + offset;
      overflows = ((value ^ sum) & (offset ^ sum)) < 0;
    }

    @Override
    public int compare(FlatVector keys, int row) {
      return overflows
          ? -Long.signum(offset)
          : Long.compare(((LongVector) keys).values()[row], sum);
    }
  }

  private static final class DoubleTarget implements Target {
    private final double offset;
    private double sum;
    private boolean overflows;

    DoubleTarget(double offset) {
      this.offset = offset;
    }

    @Override
    public void aim(FlatVector keys, int row) {
      double value = ((DoubleVector) keys).values()[row];
      sum = value + offset;
      if (Double.isNaN(sum)) {
        throw invalidQuery("A RANGE frame cannot reach an infinite offset from an infinite key");
      }
      overflows = Double.isInfinite(sum) && Double.isFinite(value) && Double.isFinite(offset);
    }

    @Override
    public int compare(FlatVector keys, int row) {
      double value = ((DoubleVector) keys).values()[row];
      if (value == sum) {
        return overflows ? (int) Math.signum(sum) : 0;
      }
      return value > sum ? 1 : -1;
    }
  }

  private static final class DecimalTarget implements Target {
    private final BigDecimal offset;
    private BigDecimal sum = BigDecimal.ZERO;

    DecimalTarget(BigDecimal offset) {
      this.offset = offset;
    }

    @Override
    public void aim(FlatVector keys, int row) {
      sum = ((BigDecimal) keys.value(row)).add(offset);
    }

    @Override
    public int compare(FlatVector keys, int row) {
      return ((BigDecimal) keys.value(row)).compareTo(sum);
    }
  }
}
