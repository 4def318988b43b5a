package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.JSON;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Nulls;
import dev.freshet.storage.vector.StructVector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Which casts exist, and the kernel of each.
final class Casts {
  private Casts() {}

  static boolean isAllowed(Type from, Type to) {
    if (from instanceof ScalarType source && to instanceof ScalarType target) {
      boolean viaText =
          (source == STRING && target != JSON) || (target == STRING && source != JSON);
      return source == target || viaText || converts(source, target);
    }
    if (from instanceof StructType source && to instanceof StructType target) {
      return everyField(source, target, Casts::isAllowed);
    }
    return differsOnlyInNames(from, to);
  }

  static boolean isInfallible(Type from, Type to) {
    if (from instanceof StructType source && to instanceof StructType target) {
      return everyField(source, target, Casts::isInfallible);
    }
    return differsOnlyInNames(from, to)
        || from == INT64
        || from == BOOL
        || (to == STRING && from != BYTES)
        || (from == STRING && to == BYTES)
        || (Decimals.isDecimal(from) && (to == FLOAT64 || to == BIGNUMERIC))
        || (from == DATE && to == DATETIME)
        || (from == DATETIME && to != TIMESTAMP);
  }

  /// Also casts an ARRAY element by element, which SQL allows only of an array written out.
  static Kernel kernel(Type from, Type to, Environment environment) {
    if (from.equals(to)) {
      return call -> call.argument(0);
    }
    return switch (to) {
      case ScalarType target -> scalar((ScalarType) from, target, environment.zone());
      case StructType target -> struct((StructType) from, target, environment);
      case ArrayType target ->
          array(kernel(((ArrayType) from).element(), target.element(), environment), target);
    };
  }

  private static boolean converts(ScalarType from, ScalarType to) {
    return switch (from) {
      case BOOL -> to == INT64;
      case INT64 -> to == BOOL || Decimals.isDecimal(to) || to == FLOAT64;
      case NUMERIC, BIGNUMERIC, FLOAT64 -> to == INT64 || Decimals.isDecimal(to) || to == FLOAT64;
      case DATE -> to == DATETIME || to == TIMESTAMP;
      case DATETIME, TIMESTAMP -> to == DATE || to == TIME || to == DATETIME || to == TIMESTAMP;
      case STRING, BYTES, TIME, JSON, INTERVAL -> false;
    };
  }

  private static boolean differsOnlyInNames(Type from, Type to) {
    if (from instanceof ArrayType source && to instanceof ArrayType target) {
      return differsOnlyInNames(source.element(), target.element());
    }
    return (from instanceof StructType source && to instanceof StructType target)
        ? everyField(source, target, Casts::differsOnlyInNames)
        : from.equals(to);
  }

  private static boolean everyField(StructType from, StructType to, BiPredicate<Type, Type> test) {
    return from.fields().size() == to.fields().size()
        && IntStream.range(0, from.fields().size())
            .allMatch(i -> test.test(from.fields().get(i).type(), to.fields().get(i).type()));
  }

  private static Kernel scalar(ScalarType from, ScalarType to, ZoneId zone) {
    if (from == STRING && to == BYTES) {
      return call -> {
        BytesVector text = call.bytes(0);
        return new BytesVector(to, text.size(), text.data(), text.starts(), text.ends(), null);
      };
    }
    if (from == STRING) {
      return call -> RowFunction.evaluate(call, to, row -> ValueText.parse(to, row.text(0), zone));
    }
    return switch (to) {
      case STRING ->
          from == INT64
              ? NumberCasts::integerToString
              : call ->
                  RowFunction.evaluate(call, to, r -> ValueText.format(from, r.value(0), zone));
      case BOOL -> NumberCasts::toBool;
      case INT64 -> NumberCasts::toInteger;
      case NUMERIC -> NumberCasts::toDecimal;
      case BIGNUMERIC ->
          call -> RowFunction.evaluate(call, to, row -> NumberCasts.decimal(row, to));
      case FLOAT64 -> NumberCasts::toFloat;
      case DATE, TIME, DATETIME, TIMESTAMP -> TemporalCasts.kernel(to, new TimeZones(zone, 1));
      case BYTES, JSON, INTERVAL ->
          throw new IllegalArgumentException("No cast from " + from + " to " + to);
    };
  }

  private static Kernel struct(StructType from, StructType to, Environment environment) {
    List<Kernel> casts =
        IntStream.range(0, to.fields().size())
            .mapToObj(
                i -> kernel(from.fields().get(i).type(), to.fields().get(i).type(), environment))
            .toList();
    return call -> {
      StructVector structs = (StructVector) call.argument(0);
      List<FlatVector> fields = new ArrayList<>();
      for (int field = 0; field < casts.size(); field++) {
        Invocation part = over(structs.field(field, call.allocator()), call);
        fields.add(run(casts.get(field), part));
        for (int row = 0; row < call.size(); row++) {
          passOnFailure(part, row, call, row);
        }
      }
      return new StructVector(to, call.size(), fields, null);
    };
  }

  private static Kernel array(Kernel cast, ArrayType to) {
    return call -> {
      ArrayVector arrays = (ArrayVector) call.argument(0);
      Invocation part = over(arrays.elements(), call);
      FlatVector elements = run(cast, part);
      for (int row = 0; part.failures() != null && row < call.size(); row++) {
        for (int element = arrays.starts()[row]; element < arrays.ends()[row]; element++) {
          passOnFailure(part, element, call, row);
        }
      }
      return new ArrayVector(to, call.size(), elements, arrays.starts(), arrays.ends(), null);
    };
  }

  private static Invocation over(FlatVector part, Invocation whole) {
    return new Invocation(part.size(), List.of(part), part.nulls(), whole.allocator());
  }

  private static FlatVector run(Kernel cast, Invocation part) {
    FlatVector result = cast.apply(part);
    return result.withNulls(
        Nulls.union(result.nulls(), part.nulls(), part.size(), part.allocator()));
  }

  private static void passOnFailure(Invocation part, int partRow, Invocation whole, int row) {
    @Nullable FreshetException[] failures = part.failures();
    FreshetException failure = failures == null ? null : failures[partRow];
    if (failure != null) {
      whole.fail(row, failure);
    }
  }
}
