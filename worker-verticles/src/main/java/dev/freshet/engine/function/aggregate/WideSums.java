package dev.freshet.engine.function.aggregate;

import dev.freshet.storage.type.Decimals;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigDecimal;
import java.math.BigInteger;

/// A 192-bit integer for each group, at NUMERIC's full scale. No real number of rows overflows it.
final class WideSums {
  private static final int LIMBS = 3;

  /// A sum leaves as a NUMERIC and a carry, cut at bit 126: the most that 38 digits can hold.
  private static final int HIGH_BITS = 62;

  private long[] limbs = {};

  boolean isUnused() {
    return limbs.length == 0;
  }

  boolean isZero(int group) {
    int at = group * LIMBS;
    return at + LIMBS > limbs.length || (limbs[at] | limbs[at + 1] | limbs[at + 2]) == 0;
  }

  /// Adds `unscaled` over ten to `scale`.
  void addNarrow(int group, long unscaled, int scale) {
    long factor = Decimals.powerOfTen(Decimals.SCALE - scale);
    addWide(group, Math.multiplyHigh(unscaled, factor), unscaled * factor);
  }

  void addWide(int group, long high, long low) {
    add(group, high >> 63, high, low);
  }

  /// Adds what [#carry] gave.
  void addCarry(int group, long carry) {
    add(group, carry >> (Long.SIZE - HIGH_BITS), carry << HIGH_BITS, 0);
  }

  long low(int group) {
    return limb(group, 0);
  }

  long high(int group) {
    return limb(group, 1) & ((1L << HIGH_BITS) - 1);
  }

  /// The bits above [#high], with the sign.
  long carry(int group) {
    return (limb(group, 2) << (Long.SIZE - HIGH_BITS)) | (limb(group, 1) >>> HIGH_BITS);
  }

  BigDecimal value(int group) {
    BigInteger carried = BigInteger.valueOf(carry(group)).shiftLeft(Long.SIZE + HIGH_BITS);
    BigInteger rest = Decimals.toBigInteger(high(group), low(group));
    return new BigDecimal(carried.add(rest), Decimals.SCALE);
  }

  long retainedBytes() {
    return 8L * limbs.length;
  }

  private long limb(int group, int index) {
    return isZero(group) ? 0 : limbs[group * LIMBS + index];
  }

  private void add(int group, long top, long high, long low) {
    int at = group * LIMBS;
    limbs = LongArrays.grow(limbs, at + LIMBS);
    long newLow = limbs[at] + low;
    long newHigh = limbs[at + 1] + high + carryOut(limbs[at], low, newLow);
    limbs[at + 2] += top + carryOut(limbs[at + 1], high, newHigh);
    limbs[at + 1] = newHigh;
    limbs[at] = newLow;
  }

  private static long carryOut(long left, long right, long sum) {
    return ((left & right) | ((left | right) & ~sum)) >>> 63;
  }
}
