package dev.freshet.sql.analysis;

import static dev.freshet.storage.type.ScalarType.INT64;
import static java.util.stream.Collectors.joining;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Finds the one type that several values all convert to, as for CASE, an array or a UNION.
final class Supertypes {
  private Supertypes() {}

  /// Literals follow the other values if they can: a NUMERIC column and `0.5` are NUMERIC.
  static Optional<Type> of(List<Typed> values) {
    List<Typed> typed = Lists.filter(values, value -> !value.isUntyped());
    if (typed.isEmpty()) {
      return Optional.of(INT64);
    }
    if (typed.getFirst().type() instanceof StructType first) {
      return ofStructs(first, typed);
    }
    if (typed.stream().allMatch(Supertypes::isArrayConstructor)) {
      return of(typed.stream().flatMap(array -> elements(array).stream()).toList())
          .map(ArrayType::new);
    }
    return Stream.concat(typed.stream().filter(Typed.Fixed.class::isInstance), typed.stream())
        .map(Typed::type)
        .distinct()
        .filter(type -> typed.stream().allMatch(value -> Coercions.allows(value, type)))
        .findFirst();
  }

  /// What stands for an array's elements in a search for a supertype.
  static List<Typed> elements(Typed array) {
    return array instanceof Typed.Constructed constructed
        ? constructed.parts()
        : List.of(anyValueOf(Types.part(array.type(), 0)));
  }

  /// The distinct types, for a message.
  static String describe(List<Typed> values) {
    return values.stream().map(Typed::describe).distinct().collect(joining(", "));
  }

  /// Field by field, with the names of the first.
  private static Optional<Type> ofStructs(StructType first, List<Typed> values) {
    int width = first.fields().size();
    for (Typed value : values) {
      if (!(value.type() instanceof StructType struct) || struct.fields().size() != width) {
        return Optional.empty();
      }
    }
    List<StructType.Field> fields = new ArrayList<>();
    for (StructType.Field field : first.fields()) {
      int index = fields.size();
      Optional<Type> type = of(values.stream().map(value -> field(value, index)).toList());
      if (type.isEmpty()) {
        return type;
      }
      fields.add(new StructType.Field(field.name(), type.get()));
    }
    Type common = new StructType(fields);
    return Optional.of(common)
        .filter(_ -> values.stream().allMatch(value -> Coercions.allows(value, common)));
  }

  private static Typed field(Typed struct, int index) {
    return struct instanceof Typed.Constructed constructed
        ? constructed.parts().get(index)
        : anyValueOf(Types.part(struct.type(), index));
  }

  private static boolean isArrayConstructor(Typed value) {
    return value instanceof Typed.Constructed && value.type() instanceof ArrayType;
  }

  private static Typed anyValueOf(Type type) {
    return new Typed.Fixed(new Literal(null, type));
  }
}
