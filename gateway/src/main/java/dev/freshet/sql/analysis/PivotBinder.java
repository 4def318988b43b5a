package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Reshape;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds PIVOT as two aggregations: by the other columns and the key, and then by the others alone,
/// picking each key's result. So any aggregate will do, whatever it makes of NULL.
final class PivotBinder {
  private final Analysis analysis;
  private final Deferred deferred;
  private final FromBinder.Source input;
  private final Reshape.Pivot pivot;

  private record Result(String prefix, Column column, Aggregation aggregation) {}

  PivotBinder(Analysis analysis, Deferred deferred, FromBinder.Source input, Reshape.Pivot pivot) {
    this.analysis = analysis;
    this.deferred = deferred;
    this.input = input;
    this.pivot = pivot;
  }

  BoundQuery bind() {
    RelationBuilder rows = input.rows();
    Map<Named, Named> copies = new HashMap<>();
    List<Named> others = new ArrayList<>();
    for (Named column : Named.shown(input.scope().columns())) {
      Column copy = analysis.newColumn(column.name(), column.value().type());
      rows.define(copy, rows.prepare(column.value()));
      others.add(new Named(column.name(), copy));
      copies.put(column, others.getLast());
    }
    Scope scope = aliased(others, copies);
    int firstMention = analysis.mentionCount();
    Measures measures = new Measures(analysis, deferred);
    List<Result> results = Lists.map(pivot.aggregates(), it -> result(it, scope, measures));
    ExpressionBinder binder = new ExpressionBinder(analysis, scope, deferred, "PIVOT", null);
    Column key = rows.column("key", binder.bind(pivot.key()).expr());
    Set<Column> used = new HashSet<>(analysis.mentionedSince(firstMention));
    others.removeIf(it -> used.contains(it.value()));
    List<Named> keys = Lists.concat(others, List.of(new Named("key", key)));
    keys.forEach(it -> Types.checkGroupable(it.value().type(), "PIVOT"));
    measures.aggregate(rows, keys);

    Measures picks = new Measures(analysis, deferred);
    List<Named> outputs = new ArrayList<>(others);
    for (Aliased value : pivot.values()) {
      Object constant =
          ExpressionBinder.constant(analysis, value.expression(), key.type(), "PIVOT's IN list");
      Expr matches =
          Expressions.test(Operators.NOT_DISTINCT, key, new Literal(constant, key.type()));
      String name =
          value.alias() == null ? nameOf(constant, key.type(), value) : value.alias().text();
      for (Result result : results) {
        Type type = result.column().type();
        Column picked =
            picks.add(
                Aggregation.of("any_value", List.of(type), type),
                List.of(Expressions.onlyIf(matches, result.column())));
        boolean joins =
            !result.prefix().isEmpty() && (value.alias() != null || !name.startsWith("_"));
        outputs.add(
            new Named(
                result.prefix() + (joins ? "_" : "") + name,
                Measures.orOfNoRows(picked, result.aggregation())));
      }
    }
    picks.aggregate(rows, others);
    return rows.finish(
        Lists.map(outputs, it -> Output.of(it.name(), rows.column(it.name(), it.value()))), false);
  }

  /// The input's names, each for a column of its own, so that using one does not use up another.
  private Scope aliased(List<Named> columns, Map<Named, Named> copies) {
    List<Scope.Range> ranges = new ArrayList<>();
    for (Scope.Range range : input.scope().ranges()) {
      List<Named> fields = Lists.map(range.columns(), it -> copies.getOrDefault(it, it));
      Expr value = range.value();
      boolean whole = value != null && !(value.type() instanceof StructType);
      ranges.add(new Scope.Range(range.alias(), fields, whole ? fields.getFirst().value() : null));
    }
    return requireNonNull(input.scope().parent()).inner(List.copyOf(columns), ranges);
  }

  private Result result(Aliased item, Scope scope, Measures measures) {
    SqlExpression expression = item.expression();
    if (item.alias() == null && pivot.aggregates().size() > 1) {
      throw invalidQuery("A PIVOT with several aggregates needs an alias for each")
          .at(expression.position());
    }
    Expr value =
        new ExpressionBinder(analysis, scope, deferred, "PIVOT", measures).bind(expression).expr();
    Aggregation aggregation =
        measures
            .aggregationOf(value)
            .orElseThrow(
                () ->
                    invalidQuery("PIVOT expression must be an aggregate function call")
                        .at(expression.position()));
    return new Result(item.alias() == null ? "" : item.alias().text(), (Column) value, aggregation);
  }

  private static String nameOf(@Nullable Object value, Type type, Aliased written) {
    return switch (value) {
      case null -> "NULL";
      case Boolean truth -> truth ? "TRUE" : "FALSE";
      case String text when !text.isEmpty() -> text;
      case Long number -> nameOf(BigDecimal.valueOf(number), type, written);
      case BigDecimal number ->
          (number.signum() < 0 ? "minus_" : "_")
              + number.abs().stripTrailingZeros().toPlainString().replace(".", "_point_");
      case LocalDate date -> "_" + date.toString().replace('-', '_');
      case List<?> values when type instanceof StructType(List<StructType.Field> fields) ->
          IntStream.range(0, fields.size())
              .mapToObj(
                  i ->
                      (fields.get(i).name().isEmpty() ? "" : fields.get(i).name() + "_")
                          + nameOf(values.get(i), fields.get(i).type(), written))
              .collect(Collectors.joining("_"))
              .replace("__", "_");
      default ->
          throw invalidQuery("This PIVOT value of type " + type + " needs an alias")
              .at(written.expression().position());
    };
  }
}
