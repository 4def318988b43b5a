package dev.freshet.storage.segment;

/// The ways of storing a sequence of 64-bit integers, whose length the reader knows. A sequence is
/// its encoding's ordinal as a byte, then the layout given here, where `ints` is another sequence.
/// Arithmetic wraps around. Every encoding can be read from any position.
enum IntegerEncoding {
  /// `value:i64`.
  CONSTANT,
  /// `value:i64[n]`.
  PLAIN,
  /// Frame of reference: `base:i64 step:i64 width:u8 bits:u8[ceil(n * width / 8) + 8]`. A value is
  /// `base + step * field`, with fields of `width` bits packed from the least significant bit.
  FRAME,
  /// `runs:u32 ends:ints[runs] values:ints[runs]`. A run ends before the position in `ends`.
  RUN_LENGTH,
  /// `bases:ints[ceil(n / 64)] deltas:ints[n]`. Each value but the first is the one before it plus
  /// its delta, and every 64th is also in `bases`.
  DELTA,
  /// `entries:u32 values:ints[entries] codes:ints[n]`.
  DICTIONARY;

  static final int DELTA_BLOCK = 64;

  /// The bits that one 8-byte load is sure to hold, wherever in a byte they start.
  static final int MAX_FRAME_WIDTH = 56;

  /// Packed bits are padded, so that the last field can be read with such a load too.
  static int packedBytes(int count, int width) {
    return Math.toIntExact(Math.ceilDiv((long) count * width, Byte.SIZE) + Long.BYTES);
  }
}
