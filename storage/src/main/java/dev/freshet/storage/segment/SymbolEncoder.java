package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.Hashes;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finds a [SymbolTable] for a chunk's strings, and turns them into its codes.
///
/// It starts from single bytes. Each round encodes a sample, and keeps the symbols, and the pairs
/// of neighbours, that covered the most bytes.
final class SymbolEncoder {
  /// Below this, training would cost more than the rest of a small commit.
  private static final int MIN_BYTES = 32 << 10;

  private static final int SAMPLE_BYTES = 24 << 10;
  private static final int MAX_SAMPLE_PIECE = 512;
  private static final int ROUNDS = 6;
  private static final int MIN_OCCURRENCES = 3;

  /// Plain strings are faster to read.
  private static final double REQUIRED_SHRINKAGE = 0.75;

  private static final int SLOT_BITS = 11;
  private static final int CODES = SymbolTable.CODES;

  private final SymbolTable table = new SymbolTable();

  /// A *match* is a code, and above it a length. These are by the next two bytes of the text.
  private final char[] shortMatches = new char[CODES * CODES];

  /// Symbols of three bytes or more, by a hash of the first three. A slot has room for one.
  private final long[] slotSymbols = new long[1 << SLOT_BITS];

  private final long[] slotMasks = new long[1 << SLOT_BITS];
  private final char[] slotMatches = new char[1 << SLOT_BITS];

  /// Takes the bytes that occur, and longer symbols with the best first.
  private SymbolEncoder(int[] alphabet, long[] candidates) {
    for (int unit : alphabet) {
      shortMatches[unit] = add(unit);
    }
    for (int second = 1; second < CODES; second++) {
      System.arraycopy(shortMatches, 0, shortMatches, second * CODES, CODES);
    }
    Arrays.fill(slotSymbols, -1); // Under an empty mask, no text equals this.
    for (int i = 0; i < candidates.length && table.size() < CODES; i++) {
      long symbol = candidates[i];
      int length = SymbolTable.lengthOf(symbol);
      int slot = slotOf(symbol);
      if (length == 2) {
        shortMatches[(int) symbol] = add(symbol);
      } else if (slotMasks[slot] == 0) {
        slotSymbols[slot] = symbol;
        slotMasks[slot] = -1L >>> (Long.SIZE - Byte.SIZE * length);
        slotMatches[slot] = add(symbol);
      }
    }
  }

  /// An encoder for exactly these values, unless they are few or would hardly shrink.
  static @Nullable SymbolEncoder trainedOn(BytesVector values) {
    if (Summaries.totalLength(values) < MIN_BYTES) {
      return null;
    }
    int[] alphabet = alphabet(values);
    if (alphabet.length == CODES) {
      return null;
    }
    BytesVector sample = sample(values);
    SymbolEncoder encoder = new SymbolEncoder(alphabet, new long[0]);
    for (int round = 1; round <= ROUNDS; round++) {
      encoder = new SymbolEncoder(alphabet, encoder.candidates(sample, round < ROUNDS));
    }
    double codes = (double) Summaries.totalLength(encoder.encode(sample));
    return codes < REQUIRED_SHRINKAGE * (double) Summaries.totalLength(sample) ? encoder : null;
  }

  SymbolTable table() {
    return table;
  }

  /// Each value's codes, end to end.
  BytesVector encode(BytesVector values) {
    byte[] codes = new byte[Math.toIntExact(Summaries.totalLength(values))];
    int[] starts = new int[values.size()];
    int[] ends = new int[values.size()];
    int used = 0;
    for (int row = 0; row < values.size(); row++) {
      starts[row] = used;
      if (!values.isNull(row)) {
        used = encode(values.data(), values.starts()[row], values.ends()[row], codes, used);
      }
      ends[row] = used;
    }
    return new BytesVector(values.type(), values.size(), codes, starts, ends, null);
  }

  private int encode(byte[] data, int from, int to, byte[] codes, int start) {
    int used = start;
    for (int at = from; at < to; ) {
      // Zeros pad the end of a value, and no longer symbol has one.
      long word = Hashes.word(data, at, to);
      int slot = slotOf(word);
      long difference = (word & slotMasks[slot]) ^ slotSymbols[slot];
      int missed = (int) ((difference | -difference) >> 63); // A branch here would often be wrong.
      int match = (shortMatches[(char) word] & missed) | (slotMatches[slot] & ~missed);
      codes[used++] = (byte) match;
      at += match >>> Byte.SIZE;
    }
    return used;
  }

  private char add(long symbol) {
    return (char) (table.add(symbol) | (SymbolTable.lengthOf(symbol) << Byte.SIZE));
  }

  private static int slotOf(long word) {
    return ((int) word * 0x9E377900) >>> (Integer.SIZE - SLOT_BITS); // The fourth byte drops out.
  }

  /// Symbols of two bytes or more, by how much of the sample they would cover.
  private long[] candidates(BytesVector sample, boolean joinsPairs) {
    BytesVector coded = encode(sample);
    int[] singles = new int[CODES];
    int[] pairs = new int[joinsPairs ? CODES * CODES : 0];
    byte[] codes = coded.data();
    for (int row = 0; row < coded.size(); row++) {
      for (int at = coded.starts()[row], end = coded.ends()[row]; at < end; at++) {
        singles[codes[at] & 0xFF]++;
        if (joinsPairs && at + 1 < end) {
          pairs[(codes[at] & 0xFF) * CODES + (codes[at + 1] & 0xFF)]++;
        }
      }
    }
    Long2IntOpenHashMap gains = new Long2IntOpenHashMap(4 * CODES);
    for (int code = 0; code < table.size(); code++) {
      offer(gains, table.symbol(code), singles[code]);
    }
    for (int pair = 0; pair < pairs.length; pair++) {
      if (pairs[pair] >= MIN_OCCURRENCES) {
        offer(gains, joined(table.symbol(pair / CODES), table.symbol(pair % CODES)), pairs[pair]);
      }
    }
    long[] symbols = gains.keySet().toLongArray();
    long[] losses = Arrays.stream(symbols).map(symbol -> -gains.get(symbol)).toArray();
    LongArrays.radixSort(losses, symbols);
    return symbols;
  }

  private static void offer(Long2IntOpenHashMap gains, long symbol, int occurrences) {
    int length = SymbolTable.lengthOf(symbol);
    if (length > 1 && occurrences > 0) {
      gains.addTo(symbol, occurrences * length);
    }
  }

  /// The first eight bytes of the two; or zero, which is no candidate, if they make nothing new.
  private static long joined(long first, long second) {
    int length = SymbolTable.lengthOf(first);
    return first == 0 || second == 0 || length == Long.BYTES
        ? 0
        : first | (second << (Byte.SIZE * length));
  }

  private static int[] alphabet(BytesVector values) {
    boolean[] seen = new boolean[CODES];
    byte[] data = values.data();
    for (int row = 0; row < values.size(); row++) {
      int end = values.isNull(row) ? 0 : values.ends()[row];
      for (int at = values.starts()[row]; at < end; at++) {
        seen[data[at] & 0xFF] = true;
      }
    }
    return IntStream.range(0, CODES).filter(unit -> seen[unit]).toArray();
  }

  /// Scattered values, and of a long one only a piece.
  private static BytesVector sample(BytesVector values) {
    int[] rows = new int[SAMPLE_BYTES / Long.BYTES];
    Arrays.setAll(rows, i -> Math.floorMod(Hashes.mix(i), values.size()));
    BytesVector sample = values.take(rows, rows.length, Allocator.HEAP);
    int size = 0;
    for (int bytes = 0; size < rows.length && bytes < SAMPLE_BYTES; size++) {
      int spare = sample.length(size) - MAX_SAMPLE_PIECE;
      if (spare > 0) {
        sample.starts()[size] += Math.floorMod(Hashes.mix(~size), spare);
        sample.ends()[size] = sample.starts()[size] + MAX_SAMPLE_PIECE;
      }
      bytes += sample.isNull(size) ? 0 : sample.length(size);
    }
    return sample.head(size);
  }
}
