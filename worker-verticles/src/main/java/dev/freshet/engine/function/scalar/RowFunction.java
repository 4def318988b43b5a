package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BYTES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A computation on one row at a time: the body of a rare function, or a kernel's slow path.
@FunctionalInterface
interface RowFunction {
  /// The boxed result. BYTES may be given as [Row#text] gives them.
  ///
  /// @throws FreshetException to fail the row
  @Nullable Object apply(Row row);

  default Kernel kernel(Type result) {
    return call -> evaluate(call, result, this);
  }

  /// Runs `body` on each row that has no NULL argument.
  static FlatVector evaluate(Invocation call, Type result, RowFunction body) {
    VectorBuilder values = VectorBuilder.of(result);
    values.reserve(call.size());
    long bytes = 0;
    for (int row = 0; row < call.size(); row++) {
      try {
        Object value = call.isNull(row) ? null : body.apply(new Row(call, row));
        long size = roughBytes(value);
        HeapLimits.checkStringBytes(value instanceof List ? 0 : size);
        bytes += size;
        HeapLimits.checkBatchBytes(bytes);
        values.append(boxed(result, value));
      } catch (FreshetException failure) {
        if (failure.reason() == Reason.NOT_IMPLEMENTED
            || failure.reason() == Reason.RESOURCES_EXCEEDED) {
          throw failure; // SAFE. must not turn it into a NULL.
        }
        call.fail(row, failure);
        values.appendNull();
      }
    }
    return values.build();
  }

  private static @Nullable Object boxed(Type type, @Nullable Object value) {
    if (type == BYTES && value instanceof String text) {
      return new Bytes(text.getBytes(ISO_8859_1));
    }
    if (type instanceof ArrayType(Type element) && element == BYTES && value != null) {
      return ((List<?>) value).stream().map(item -> boxed(BYTES, item)).toList();
    }
    return value;
  }

  private static long roughBytes(@Nullable Object value) {
    return switch (value) {
      case String text -> text.length();
      case JsonValue json -> json.text().length();
      case Bytes bytes -> bytes.array().length;
      case List<?> items -> items.stream().mapToLong(item -> Long.BYTES + roughBytes(item)).sum();
      case null, default -> 0;
    };
  }
}
