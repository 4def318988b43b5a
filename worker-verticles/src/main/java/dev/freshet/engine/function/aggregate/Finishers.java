package dev.freshet.engine.function.aggregate;

import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.BytesBuilder;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.FlatVector;
import java.util.Arrays;
import java.util.List;

/// What the aggregates built on [Collect] make of their rows. A group with none gives NULL.
final class Finishers {
  private Finishers() {}

  /// ARRAY_AGG.
  static FlatVector array(Type type, ArrayVector lists, List<FlatVector> arguments) {
    return new ArrayVector(
        (ArrayType) type,
        lists.size(),
        arguments.getFirst(),
        lists.starts(),
        lists.ends(),
        emptyLists(lists));
  }

  /// ARRAY_CONCAT_AGG.
  static FlatVector concatenatedArrays(Type type, ArrayVector lists, List<FlatVector> arguments) {
    ArrayVector parts = (ArrayVector) arguments.getFirst().copy(); // Now they lie end to end.
    int[] starts = new int[lists.size()];
    int[] ends = new int[lists.size()];
    for (int list = 0; list < lists.size(); list++) {
      if (lists.length(list) > 0) {
        starts[list] = parts.starts()[lists.starts()[list]];
        ends[list] = parts.ends()[lists.ends()[list] - 1];
      }
    }
    return new ArrayVector(
        (ArrayType) type, lists.size(), parts.elements(), starts, ends, emptyLists(lists));
  }

  /// STRING_AGG.
  static FlatVector joinedText(Type type, ArrayVector lists, List<FlatVector> arguments) {
    BytesVector values = (BytesVector) arguments.getFirst();
    BytesVector delimiters =
        (BytesVector)
            (arguments.size() > 1
                ? arguments.get(1)
                : ConstantVector.of(STRING, ",", values.size()).flatten(Allocator.HEAP));
    BytesBuilder pieces = new BytesBuilder((ScalarType) type);
    int[] firstPieces = new int[lists.size() + 1];
    for (int list = 0; list < lists.size(); list++) {
      for (int row = lists.starts()[list]; row < lists.ends()[list]; row++) {
        if (delimiters.isNull(row)) {
          throw FreshetException.invalidQuery("The delimiter of STRING_AGG must not be NULL");
        }
        if (row > lists.starts()[list]) {
          pieces.appendBytes(delimiters.data(), delimiters.starts()[row], delimiters.ends()[row]);
        }
        pieces.appendBytes(values.data(), values.starts()[row], values.ends()[row]);
      }
      firstPieces[list + 1] = pieces.size();
    }
    BytesVector text = pieces.build();
    int[] offsets = Arrays.stream(firstPieces).map(p -> p == 0 ? 0 : text.ends()[p - 1]).toArray();
    int[] ends = Arrays.copyOfRange(offsets, 1, offsets.length);
    return new BytesVector(
        text.type(), lists.size(), text.data(), offsets, ends, emptyLists(lists));
  }

  private static boolean[] emptyLists(ArrayVector lists) {
    boolean[] empty = new boolean[lists.size()];
    for (int list = 0; list < empty.length; list++) {
      empty[list] = lists.length(list) == 0;
    }
    return empty;
  }
}
