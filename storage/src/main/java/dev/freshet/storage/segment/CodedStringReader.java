package dev.freshet.storage.segment;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads strings that are stored as codes into a dictionary. A large dictionary is decoded only
/// once enough rows have been asked for; until then, just their entries are.
final class CodedStringReader implements ValueReader {
  /// How many entries can be decoded in the time that it takes to pick one out.
  private static final int PICK_COST = 8;

  private final IntegerReader stored;
  private final @Nullable ValueReader entries;
  private final int size;
  private @Nullable FlatVector dictionary;
  private long rowsRead;

  CodedStringReader(IntegerReader codes, FlatVector dictionary) {
    this(codes, null, dictionary.size());
    this.dictionary = dictionary;
  }

  CodedStringReader(IntegerReader codes, @Nullable ValueReader entries, int size) {
    this.stored = codes;
    this.entries = entries;
    this.size = size;
  }

  static FlatVector whole(ValueReader entries, int size) {
    return entries.read(0, Selection.all(size), Allocator.HEAP).flatten(Allocator.HEAP);
  }

  @Override
  public Vector read(int first, Selection rows, Allocator allocator) {
    int count = rows.size();
    long[] slots = stored.read(first, rows, allocator);
    int[] codes = allocator.ints(count);
    for (int i = 0; i < count; i++) {
      codes[i] = (int) slots[i];
    }
    if (dictionary == null) {
      ValueReader source = Objects.requireNonNull(entries);
      rowsRead += count;
      if (rowsRead * PICK_COST < size) {
        return pick(source, codes, count, allocator);
      }
      dictionary = whole(source, size);
    }
    return new DictionaryVector(count, codes, dictionary);
  }

  private static Vector pick(ValueReader entries, int[] codes, int count, Allocator allocator) {
    int[] wanted = Arrays.stream(codes, 0, count).sorted().distinct().toArray();
    for (int i = 0; i < count; i++) {
      codes[i] = Arrays.binarySearch(wanted, codes[i]);
    }
    return entries
        .read(0, new Selection(wanted, wanted.length), allocator)
        .take(codes, count, allocator);
  }
}
