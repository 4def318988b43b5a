package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Query;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/// Fits a query's result to where it goes: a client, a table, or another query.
final class Results {
  private Results() {}

  /// Names anonymous columns `f0_`, `f1_`, and repeated ones `a`, `a_1`, as BigQuery does.
  static Query forClient(Analysis analysis, BoundQuery query) {
    BoundQuery table = withNamedFields(analysis, asColumns(analysis, query));
    List<String> names = new ArrayList<>();
    int anonymous = 0;
    for (Output output : table.outputs()) {
      names.add(output.name().isEmpty() ? "f" + anonymous++ + "_" : output.name());
    }
    return finish(analysis, rename(table, unique(names)));
  }

  static Query finish(Analysis analysis, BoundQuery query) {
    return new Query(query.relation(), query.columns(), fields(query), analysis.ids());
  }

  static List<Field> fields(BoundQuery query) {
    return query.outputs().stream().map(o -> Field.of(o.name(), o.column().type())).toList();
  }

  /// Spreads a value table of STRUCT into a column for each field.
  static BoundQuery asColumns(Analysis analysis, BoundQuery query) {
    Output only = query.outputs().getFirst();
    if (!query.valueTable()
        || !(only.column().type() instanceof StructType struct)
        || struct.fields().isEmpty()) {
      return new BoundQuery(query.relation(), query.outputs(), false, query.order());
    }
    RelationBuilder rows = RelationBuilder.over(analysis, new Deferred(analysis), query);
    List<Output> outputs = new ArrayList<>();
    for (Scope.Named field : Scope.Named.fieldsOf(only.column())) {
      Column column = rows.column(field.name(), field.value());
      outputs.add(
          only.value() instanceof Typed.Constructed(Expr _, List<Typed> parts)
              ? new Output(field.name(), column, parts.get(outputs.size()).readFrom(column))
              : Output.of(field.name(), column));
    }
    return rows.finish(outputs, false);
  }

  /// Coerces each column to a type that it [allows][Coercions#allows].
  static BoundQuery convert(Analysis analysis, BoundQuery query, List<Type> types) {
    RelationBuilder rows = RelationBuilder.over(analysis, new Deferred(analysis), query);
    Coercions coercions = new Coercions(analysis);
    List<Output> outputs = new ArrayList<>();
    for (Output output : query.outputs()) {
      Type type = types.get(outputs.size());
      Column column =
          output.column().type().equals(type)
              ? output.column()
              : rows.column(output.name(), coercions.coerce(output.value(), type));
      outputs.add(Output.of(output.name(), column));
    }
    return rows.finish(outputs, query.valueTable());
  }

  static BoundQuery rename(BoundQuery query, List<String> names) {
    checkWidth(query, names.size());
    List<Output> outputs = new ArrayList<>();
    for (Output output : query.outputs()) {
      outputs.add(new Output(names.get(outputs.size()), output.column(), output.value()));
    }
    return new BoundQuery(query.relation(), outputs, false, query.order());
  }

  static void checkWidth(BoundQuery query, int expected) {
    if (query.outputs().size() != expected) {
      throw invalidQuery(
          "The query has the wrong column count; Has %d, expected %d"
              .formatted(query.outputs().size(), expected));
    }
  }

  /// Names anonymous STRUCT fields `_field_1` and so on, by position, and repeated ones apart.
  static BoundQuery withNamedFields(Analysis analysis, BoundQuery query) {
    return convert(analysis, query, query.columns().stream().map(c -> named(c.type())).toList());
  }

  private static Type named(Type type) {
    return switch (type) {
      case ScalarType _ -> type;
      case ArrayType(Type element) -> new ArrayType(named(element));
      case StructType(List<StructType.Field> fields) -> {
        List<String> given = new ArrayList<>();
        fields.forEach(
            f -> given.add(f.name().isEmpty() ? "_field_" + (given.size() + 1) : f.name()));
        List<String> names = unique(given);
        yield new StructType(
            IntStream.range(0, fields.size())
                .mapToObj(i -> new StructType.Field(names.get(i), named(fields.get(i).type())))
                .toList());
      }
    };
  }

  /// A repeat gets a suffix that makes it no other column's name.
  private static List<String> unique(List<String> names) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(names);
    Map<String, Integer> lastSuffixes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<String> unique = new ArrayList<>();
    for (String name : names) {
      String chosen = name;
      if (lastSuffixes.putIfAbsent(name, 0) != null) {
        while (!taken.add(chosen)) {
          chosen = name + "_" + lastSuffixes.merge(name, 1, Integer::sum);
        }
      }
      unique.add(chosen);
    }
    return unique;
  }
}
