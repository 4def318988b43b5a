package dev.freshet.storage.vector;

import dev.freshet.storage.type.Decimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a [DecimalVector] at the greatest scale it is given, narrow while every value fits.
public final class DecimalBuilder extends VectorBuilder {
  private int scale;
  private long[] low = {};
  private long @Nullable [] high;

  /// Appends `unscaled` over ten to `valueScale`, which is from 0 to 9.
  public void appendDecimal(long unscaled, int valueScale) {
    write(addRows(1), unscaled, valueScale);
  }

  /// Appends a value given as a wide vector holds it.
  public void appendWide(long valueHigh, long valueLow) {
    writeWide(addRows(1), valueHigh, valueLow);
  }

  @Override
  public DecimalVector build() {
    return new DecimalVector(size(), scale, low, high, nulls());
  }

  @Override
  void resize(int rows) {
    low = Arrays.copyOf(low, rows);
    high = high == null ? null : Arrays.copyOf(high, rows);
  }

  @Override
  void appendValue(Object value) {
    BigDecimal decimal = Decimals.normalize((BigDecimal) value);
    if (decimal.unscaledValue().bitLength() < Long.SIZE) {
      appendDecimal(decimal.unscaledValue().longValue(), decimal.scale());
    } else {
      BigInteger unscaled = decimal.setScale(Decimals.SCALE).unscaledValue();
      appendWide(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
    }
  }

  @Override
  void writeRows(int first, FlatVector source, int[] rows, int count) {
    DecimalVector from = (DecimalVector) source;
    long[] fromLow = from.low();
    long[] fromHigh = from.high();
    if (first == 0 && high == null && fromHigh == null) {
      scale = from.scale();
    }
    if (high == null && fromHigh == null && from.scale() == scale) {
      for (int i = 0; i < count; i++) {
        low[first + i] = fromLow[rows[i]];
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (from.isNull(row)) {
        continue;
      }
      if (fromHigh == null) {
        write(first + i, fromLow[row], from.scale());
      } else {
        writeWide(first + i, fromHigh[row], fromLow[row]);
      }
    }
  }

  private void write(int row, long unscaled, int valueScale) {
    if (valueScale > scale) {
      rescale(row, valueScale);
    }
    long factor = Decimals.powerOfTen(scale - valueScale);
    if (high == null && fits(unscaled, factor)) {
      low[row] = unscaled * factor;
    } else {
      long wideFactor = Decimals.powerOfTen(Decimals.SCALE - valueScale);
      widen(row)[row] = Math.multiplyHigh(unscaled, wideFactor);
      low[row] = unscaled * wideFactor;
    }
  }

  private void writeWide(int row, long valueHigh, long valueLow) {
    if (valueHigh == valueLow >> 63) {
      write(row, valueLow, Decimals.SCALE);
    } else {
      widen(row)[row] = valueHigh;
      low[row] = valueLow;
    }
  }

  /// Works in new arrays, as [#widen] does, because vectors built earlier share the old ones.
  private void rescale(int rows, int newScale) {
    long factor = Decimals.powerOfTen(newScale - scale);
    long[] rescaled = new long[low.length];
    for (int row = 0; row < rows; row++) {
      if (!fits(low[row], factor)) {
        widen(rows);
        return;
      }
      rescaled[row] = low[row] * factor;
    }
    low = rescaled;
    scale = newScale;
  }

  private long[] widen(int rows) {
    if (high == null) {
      DecimalVector narrow = build();
      long[] newHigh = new long[low.length];
      low = new long[low.length];
      for (int row = 0; row < rows; row++) {
        low[row] = narrow.wideLow(row);
        newHigh[row] = narrow.wideHigh(row);
      }
      high = newHigh;
      scale = Decimals.SCALE;
    }
    return high;
  }

  private static boolean fits(long value, long factor) {
    return Math.multiplyHigh(value, factor) == (value * factor) >> 63;
  }
}
