package dev.freshet.storage.segment;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// What each of up to 256 one-byte codes stands for: a symbol of one to eight bytes.
///
///     table  symbols:u32 symbol:u8[8][symbols]     padded with zeros
///
/// This is FSST (Boncz, Neumann and Leis, 2020) with no escape code: every byte that a chunk has is
/// a symbol, so expanding never branches. A longer symbol has no zero byte.
final class SymbolTable {
  static final int CODES = 256;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final long[] symbols = new long[CODES];
  private final byte[] lengths = new byte[CODES];
  private int size;

  static SymbolTable read(ByteBuffer in) {
    SymbolTable table = new SymbolTable();
    for (int left = in.getInt(); left > 0; left--) {
      table.add(in.getLong());
    }
    return table;
  }

  static int lengthOf(long symbol) {
    return Long.BYTES - Long.numberOfLeadingZeros(symbol | 1) / Byte.SIZE;
  }

  void write(PartBuffer out) {
    out.u32(size);
    for (int code = 0; code < size; code++) {
      out.i64(symbols[code]);
    }
  }

  /// Returns the symbol's code.
  int add(long symbol) {
    symbols[size] = symbol;
    lengths[size] = (byte) lengthOf(symbol);
    return size++;
  }

  int size() {
    return size;
  }

  long symbol(int code) {
    return symbols[code];
  }

  int expandedLength(byte[] codes, int from, int to) {
    int length = 0;
    for (int i = from; i < to; i++) {
      length += lengths[codes[i] & 0xFF];
    }
    return length;
  }

  /// Writes the codes' bytes at `start`, spoils up to seven more, and returns where they end. It
  /// notes where each code's bytes start in `places`, a ring whose length is a power of two.
  int expand(byte[] codes, int from, int to, byte[] out, int start, int[] places) {
    long[] words = symbols;
    byte[] steps = lengths;
    int at = start;
    for (int i = from; i < to; i++) {
      // Masking by an array's length lets the compiler drop its bounds check.
      int code = codes[i];
      long word = words[code & (words.length - 1)];
      int next = at + steps[code & (steps.length - 1)]; // A load after the stores would wait.
      places[i & (places.length - 1)] = at;
      WORD.set(out, at, word);
      at = next;
    }
    places[to & (places.length - 1)] = at;
    return at;
  }
}
