package dev.freshet.storage.format;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Fits the columns of a Parquet or Avro file to those of a load, by name at every depth. A value
/// changes type only where it stays the same value.
public final class Fitting {
  private final boolean ignoreUnknown;
  private final List<Field> targets;
  private final List<Integer> sources;

  public Fitting(List<Field> own, List<Field> targets, boolean ignoreUnknown) {
    this.ignoreUnknown = ignoreUnknown;
    this.targets = targets;
    sources = sources("", own.stream().map(Field::name).toList(), targets);
  }

  /// The columns for a new table: the first file's, and then those that only later files have.
  public static List<Field> union(List<List<Field>> files) {
    Map<String, Field> all = new LinkedHashMap<>();
    Map<String, Integer> required = new HashMap<>();
    for (List<Field> file : files) {
      for (Field field : file) {
        String key = field.name().toLowerCase(Locale.ROOT);
        all.putIfAbsent(key, field);
        required.merge(key, field.required() ? 1 : 0, Integer::sum);
      }
    }
    all.replaceAll(
        (key, f) -> required.getOrDefault(key, 0) == files.size() ? f : Fields.nullable(f));
    return List.copyOf(all.values());
  }

  /// For each target, the position of its source or -1.
  private List<Integer> sources(String prefix, List<String> names, List<Field> wanted) {
    List<Integer> positions = ColumnNames.match(names, wanted.stream().map(Field::name).toList());
    int unknown = positions.indexOf(CsvFile.NO_COLUMN);
    if (unknown >= 0 && !ignoreUnknown) {
      throw FreshetException.invalid(
          "the table has no field %s%s. ignoreUnknownValues leaves it out"
              .formatted(prefix, names.get(unknown)));
    }
    return IntStream.range(0, wanted.size()).map(positions::indexOf).boxed().toList();
  }

  /// The rows as a [PartReader] gives them, from the columns that `own` gives by position.
  public Batch apply(int size, IntFunction<FlatVector> own) {
    List<Vector> columns = new ArrayList<>();
    List<Vector> flags = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      Field target = targets.get(i);
      boolean absent = sources.get(i) < 0;
      Vector values =
          absent
              ? ConstantVector.of(target.type(), null, size)
              : fit(target.name(), own.apply(sources.get(i)), target, target.type());
      if (target.defaultValue() != null) {
        flags.add(ConstantVector.of(ScalarType.BOOL, absent, size));
      }
      columns.add(
          absent && target.defaultValue() != null ? values : Constraints.apply(target, values));
    }
    columns.addAll(flags);
    return new Batch(size, columns);
  }

  private FlatVector fit(String path, FlatVector values, Field field, Type type) {
    if (values.type().equals(type)) {
      return values;
    }
    if (values instanceof ArrayVector from && type instanceof ArrayType array) {
      FlatVector elements = fit(path, from.elements(), field, array.element());
      return new ArrayVector(
          array, from.size(), elements, from.starts(), from.ends(), from.nulls());
    }
    if (values instanceof StructVector from && type instanceof StructType struct) {
      List<Field> parts = Fields.partsOf(field);
      List<String> names = from.type().fields().stream().map(StructType.Field::name).toList();
      List<Integer> found = sources(path + ".", names, parts);
      List<FlatVector> fitted = new ArrayList<>();
      for (int i = 0; i < parts.size(); i++) {
        Field part = parts.get(i);
        fitted.add(
            found.get(i) < 0
                ? ConstantVector.of(part.type(), null, from.size()).flatten(Allocator.HEAP)
                : fit(
                    path + "." + part.name(),
                    from.field(found.get(i), Allocator.HEAP),
                    part,
                    part.type()));
      }
      return new StructVector(struct, from.size(), fitted, from.nulls());
    }
    VectorBuilder converted = VectorBuilder.of(type);
    for (int row = 0; row < values.size(); row++) {
      try {
        converted.append(
            values.isNull(row) ? null : convert(values.value(row), values.type(), type));
      } catch (FreshetException e) {
        throw FreshetException.invalid("field " + path + ": " + e.getMessage());
      }
    }
    return converted.build();
  }

  private static Object convert(Object value, Type from, Type to) {
    if (from instanceof ScalarType own && to instanceof ScalarType type) {
      boolean numbers = isNumber(own) && isNumber(type);
      if (own == ScalarType.STRING
          || (type == ScalarType.STRING && (own == ScalarType.BYTES || own == ScalarType.JSON))
          || (own == ScalarType.DATE
              && (type == ScalarType.DATETIME || type == ScalarType.TIMESTAMP))) {
        return ValueText.parse(type, ValueText.format(own, value, ZoneOffset.UTC), ZoneOffset.UTC);
      }
      if (numbers) {
        return number(value, type);
      }
      if (isMoment(own) && isMoment(type)) {
        return Longs.box(type, Longs.unbox(value));
      }
    }
    String hint =
        to instanceof ArrayType && from instanceof StructType
            ? ". For a Parquet LIST, set enableListInference"
            : from == ScalarType.INT64
                ? ". For Avro's dates and times, set useAvroLogicalTypes"
                : "";
    throw FreshetException.invalid("the file has " + from + " and the table " + to + hint);
  }

  /// Decimal types round as they do in CAST. Nothing is rounded to INT64, nor an INT64 at all.
  private static Object number(Object value, ScalarType type) {
    try {
      BigDecimal exact = new BigDecimal(value.toString());
      if (type == ScalarType.INT64) {
        return exact.longValueExact();
      }
      if (type != ScalarType.FLOAT64) {
        return FileValues.decimal(type, exact);
      }
      if (!(value instanceof Long) || new BigDecimal(exact.doubleValue()).compareTo(exact) == 0) {
        return exact.doubleValue();
      }
    } catch (ArithmeticException | NumberFormatException _) {
      // Refused below.
    }
    throw FreshetException.invalid(type + " cannot hold " + value);
  }

  private static boolean isNumber(ScalarType type) {
    return switch (type) {
      case INT64, FLOAT64, NUMERIC, BIGNUMERIC -> true;
      default -> false;
    };
  }

  private static boolean isMoment(ScalarType type) {
    return type == ScalarType.DATETIME || type == ScalarType.TIMESTAMP;
  }
}
