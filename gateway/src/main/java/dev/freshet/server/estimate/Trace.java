package dev.freshet.server.estimate;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.storage.table.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A value in a stage, followed back to the columns of its scan.
///
/// @param extent in a split, where a NULL counts as zero
/// @param columns all that it depends on
/// @param conditions those of them that decide which value it takes, rather than being computed on
record Trace(IntFunction<Extent> extent, Set<TableColumn> columns, Set<TableColumn> conditions) {
  /// Of a value that does not come from the scan.
  static final Trace LOST = new Trace(_ -> Extent.UNKNOWN, Set.of(), Set.of());

  static Trace constant(double value) {
    return new Trace(_ -> Extent.of(value), Set.of(), Set.of());
  }

  static Trace of(TableColumn column, SplitStatistics statistics) {
    return new Trace(split -> statistics.extents(column).get(split), Set.of(column), Set.of());
  }

  static Trace of(Expr expression, List<Trace> inputs) {
    return switch (expression) {
      case Expr.Column column -> inputs.get(column.id());
      case Expr.Literal literal ->
          constant(literal.value() == null ? 0 : SplitStatistics.number(literal.value()));
      case Call call ->
          ofCall(call, call.arguments().stream().map(each -> of(each, inputs)).toList());
    };
  }

  private static Trace ofCall(Call call, List<Trace> arguments) {
    return switch (call.function()) {
      case Operators.ADD -> fold(arguments, Extent::plus);
      case Operators.SUBTRACT -> fold(arguments, (a, b) -> a.plus(b.negated()));
      case Operators.MULTIPLY -> fold(arguments, Extent::times);
      case Operators.DIVIDE, "safe_divide" -> fold(arguments, (a, b) -> a.times(b.inverse()));
      case Operators.NEGATE -> fold(List.of(arguments.getFirst(), constant(-1)), Extent::times);
      case Operators.COALESCE, "greatest", "least" -> fold(arguments, Extent::or);
      case Operators.CAST, "round" -> arguments.getFirst();
      case Operators.CASE -> choice(arguments, 1);
      case Operators.SWITCH -> choice(arguments, 2);
      default -> fold(arguments, (_, _) -> Extent.UNKNOWN).withExtent(LOST.extent);
    };
  }

  /// Every second argument from `firstResult` is a result, as is the last.
  private static Trace choice(List<Trace> arguments, int firstResult) {
    List<Trace> results = new ArrayList<>();
    List<Trace> tests = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      boolean isResult =
          i == arguments.size() - 1 || (i >= firstResult && (i - firstResult) % 2 == 0);
      (isResult ? results : tests).add(arguments.get(i));
    }
    return fold(results, Extent::or).where(tests);
  }

  private static Trace fold(List<Trace> arguments, BinaryOperator<Extent> operator) {
    return arguments.stream()
        .reduce(
            (a, b) ->
                new Trace(
                    split -> operator.apply(a.extent.apply(split), b.extent.apply(split)),
                    union(a.columns, b.columns),
                    union(a.conditions, b.conditions)))
        .orElse(LOST);
  }

  /// The same value, in the rows that `tests` pick.
  Trace where(List<Trace> tests) {
    Set<TableColumn> tested = fold(tests, Extent::or).columns;
    return new Trace(extent, union(columns, tested), union(conditions, tested));
  }

  private Trace withExtent(IntFunction<Extent> other) {
    return new Trace(other, columns, conditions);
  }

  private static Set<TableColumn> union(Set<TableColumn> first, Set<TableColumn> second) {
    return Stream.concat(first.stream(), second.stream()).collect(Collectors.toSet());
  }
}
