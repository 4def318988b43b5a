package dev.freshet.storage.table;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/// A set of row numbers within one file. It never changes.
public final class Positions {
  public static final Positions NONE = new Positions(new RoaringBitmap());

  private final RoaringBitmap bits;
  private final int count;

  private Positions(RoaringBitmap bits) {
    this.bits = bits;
    this.count = bits.getCardinality();
  }

  /// In any order, and with repeats allowed.
  public static Positions of(int... positions) {
    return new Positions(RoaringBitmap.bitmapOfUnordered(positions));
  }

  /// Takes over a bitmap, which the caller must not change again.
  public static Positions wrap(RoaringBitmap bits) {
    return new Positions(bits);
  }

  /// From `from` up to `to`.
  public static Positions range(int from, int to) {
    return new Positions(RoaringBitmap.bitmapOfRange(from, to));
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Positions fromBytes(byte[] bytes) {
    RoaringBitmap bits = new RoaringBitmap();
    try {
      bits.deserialize(ByteBuffer.wrap(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Positions(bits);
  }

  /// Roaring's portable format.
  @JsonValue
  public byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(bits.serializedSizeInBytes());
    bits.serialize(bytes);
    return bytes.array();
  }

  public boolean isEmpty() {
    return count == 0;
  }

  public int count() {
    return count;
  }

  /// How many lie from `from` up to `to`.
  public int count(int from, int to) {
    return isEmpty() ? 0 : (int) bits.rangeCardinality(from, to);
  }

  /// One past the highest, or zero.
  public int end() {
    return isEmpty() ? 0 : bits.last() + 1;
  }

  public boolean contains(int position) {
    return bits.contains(position);
  }

  public boolean intersects(Positions other) {
    return RoaringBitmap.intersects(bits, other.bits);
  }

  public Positions union(Positions other) {
    return isEmpty() ? other : new Positions(RoaringBitmap.or(bits, other.bits));
  }

  public Positions intersection(Positions other) {
    return new Positions(RoaringBitmap.and(bits, other.bits));
  }

  public Positions minus(Positions other) {
    return other.isEmpty() ? this : new Positions(RoaringBitmap.andNot(bits, other.bits));
  }

  /// Those from `from` up to `to`, under the same numbers.
  public Positions slice(int from, int to) {
    return isEmpty() ? this : intersection(range(from, to));
  }

  /// In ascending order.
  public PeekableIntIterator iterator() {
    return bits.getIntIterator();
  }

  /// In ascending order.
  public int[] toArray() {
    return bits.toArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Positions that && bits.equals(that.bits);
  }

  /// Roaring's own hash differs between two forms of one set.
  @Override
  public int hashCode() {
    return 31 * count + end();
  }

  @Override
  public String toString() {
    return bits.toString();
  }
}
