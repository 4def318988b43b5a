package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.JSON;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.sql.syntax.SqlType;
import dev.freshet.sql.syntax.SqlType.ArrayOf;
import dev.freshet.sql.syntax.SqlType.FieldDefinition;
import dev.freshet.sql.syntax.SqlType.NamedType;
import dev.freshet.sql.syntax.SqlType.StructOf;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// Resolves written types and column definitions, and says what each type supports.
final class Types {
  private static final Map<String, ScalarType> ALIASES =
      Map.of(
          "BOOLEAN",
          BOOL,
          "INT",
          INT64,
          "SMALLINT",
          INT64,
          "INTEGER",
          INT64,
          "BIGINT",
          INT64,
          "TINYINT",
          INT64,
          "BYTEINT",
          INT64,
          "DECIMAL",
          NUMERIC,
          "BIGDECIMAL",
          BIGNUMERIC);

  private Types() {}

  /// A type outside a column definition, where it can carry no limits.
  static Type plain(SqlType type, String place) {
    return switch (type) {
      case NamedType named when !named.parameters().isEmpty() ->
          throw invalidQuery("Parameterized types are not allowed in " + place).at(type.position());
      case NamedType named -> scalar(named);
      case ArrayOf array -> arrayOf(plain(array.element(), place));
      case StructOf struct ->
          new StructType(struct.fields().stream().map(field -> plainField(field, place)).toList());
    };
  }

  /// A column of CREATE TABLE, or a field within one.
  static Field column(FieldDefinition definition, OptionBinder options) {
    String name = definition.name();
    if (name == null) {
      throw invalidQuery("A table's STRUCT fields must have names").at(definition.position());
    }
    Field limits = limits(definition.type(), options);
    if (definition.notNull() && limits.type() instanceof ArrayType) {
      throw invalidQuery("NOT NULL cannot be applied to ARRAY field " + name)
          .at(definition.position());
    }
    return options.column(
        new Field(
            name,
            limits.type(),
            definition.notNull(),
            limits.precision(),
            limits.scale(),
            limits.fields(),
            null),
        definition.options());
  }

  /// A script's variable. Its STRUCT fields need names only if the type has limits.
  static Field variable(String name, SqlType type, OptionBinder options) {
    return hasParameters(type)
        ? column(new FieldDefinition(type.position(), name, type, false, List.of()), options)
        : Field.of(name, plain(type, "variables"));
  }

  private static boolean hasParameters(SqlType type) {
    return switch (type) {
      case NamedType named -> !named.parameters().isEmpty();
      case ArrayOf array -> hasParameters(array.element());
      case StructOf struct ->
          struct.fields().stream().anyMatch(field -> hasParameters(field.type()));
    };
  }

  static ArrayType arrayOf(Type element) {
    if (element instanceof ArrayType) {
      throw invalidQuery(
          "Cannot construct array with element type "
              + element
              + " because nested arrays are not supported");
    }
    return new ArrayType(element);
  }

  /// The type of an ARRAY's element or a STRUCT's field at an index.
  static Type part(Type type, int index) {
    return type instanceof ArrayType(Type element)
        ? element
        : ((StructType) type).fields().get(index).type();
  }

  static boolean isEquatable(Type type) {
    return switch (type) {
      case ScalarType scalar -> scalar != JSON;
      case ArrayType _ -> false;
      case StructType struct -> struct.fields().stream().allMatch(f -> isEquatable(f.type()));
    };
  }

  /// `place` is where values of the type would be told apart, such as `GROUP BY`.
  static void checkGroupable(Type type, String place) {
    switch (type) {
      case ScalarType.JSON -> throw invalidQuery("Values of type JSON cannot be used in " + place);
      case ScalarType _ -> {}
      case ArrayType(Type element) -> checkGroupable(element, place);
      case StructType struct -> struct.fields().forEach(f -> checkGroupable(f.type(), place));
    }
  }

  static boolean isOrderable(Type type) {
    return type instanceof ScalarType && type != JSON;
  }

  private static StructType.Field plainField(FieldDefinition field, String place) {
    if (field.notNull() || !field.options().isEmpty()) {
      throw invalidQuery("NOT NULL and OPTIONS are not allowed in " + place).at(field.position());
    }
    return new StructType.Field(requireNonNullElse(field.name(), ""), plain(field.type(), place));
  }

  private static ScalarType scalar(NamedType type) {
    String name = type.name().toUpperCase(Locale.ROOT);
    if (name.equals("GEOGRAPHY")) {
      throw notImplemented("the " + name + " type").at(type.position());
    }
    return Arrays.stream(ScalarType.values())
        .filter(scalar -> scalar.name().equals(name) || scalar == ALIASES.get(name))
        .findFirst()
        .orElseThrow(() -> invalidQuery("Type not found: " + type.name()).at(type.position()));
  }

  /// A nameless field with the type and its limits.
  private static Field limits(SqlType type, OptionBinder options) {
    return switch (type) {
      case NamedType named -> scalarLimits(named);
      case ArrayOf array -> {
        Field element = limits(array.element(), options);
        yield limited(
            arrayOf(element.type()), element.precision(), element.scale(), element.fields());
      }
      case StructOf struct -> {
        List<Field> fields = struct.fields().stream().map(field -> column(field, options)).toList();
        List<StructType.Field> parts =
            fields.stream().map(field -> new StructType.Field(field.name(), field.type())).toList();
        yield limited(new StructType(parts), 0, 0, fields);
      }
    };
  }

  private static Field scalarLimits(NamedType named) {
    ScalarType type = scalar(named);
    List<Long> parameters = named.parameters();
    if (parameters.isEmpty()) {
      return Field.of("", type);
    }
    long precision = parameters.getFirst();
    long scale = parameters.size() > 1 ? parameters.get(1) : 0;
    Optional<String> complaint = complaint(type, parameters.size(), precision, scale);
    if (complaint.isPresent()) {
      throw invalidQuery(complaint.get()).at(named.position());
    }
    // No value is as long as the largest int.
    return limited(type, (int) Math.min(precision, Integer.MAX_VALUE), (int) scale, List.of());
  }

  private static Optional<String> complaint(
      ScalarType type, int count, long precision, long scale) {
    if (type == STRING || type == BYTES) {
      return Optional.of(type + " takes one length, which must be greater than 0")
          .filter(_ -> count > 1 || precision < 1);
    }
    if (!Decimals.isDecimal(type)) {
      return Optional.of(type + " does not support type parameters");
    }
    if (count > 2 || scale > Decimals.maxScale(type)) {
      return Optional.of(
          "In " + type + "(P, S), S must be between 0 and " + Decimals.maxScale(type));
    }
    long least = Math.max(1, scale);
    long most = scale + Decimals.maxWholeDigits(type);
    return Optional.of(
            "In " + type + "(P, " + scale + "), P must be between " + least + " and " + most)
        .filter(_ -> precision < least || precision > most);
  }

  private static Field limited(Type type, int precision, int scale, List<Field> fields) {
    return new Field("", type, false, precision, scale, fields, null);
  }
}
