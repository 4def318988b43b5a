package dev.freshet.sql.analysis;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.INT64;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.storage.type.ArrayType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// Groups by several sets of keys in one aggregation. Each row is repeated for each set, with the
/// set's number and with NULL for the keys that the set lacks.
final class GroupingSets {
  private final Analysis analysis;
  private final List<Set<Column>> sets;
  private final Column number;

  GroupingSets(Analysis analysis, List<Set<Column>> sets) {
    this.analysis = analysis;
    this.sets = sets;
    this.number = analysis.newColumn("grouping_set", INT64);
  }

  /// GROUPING of a key.
  Expr grouping(Column key) {
    return Expr.call(Operators.CASE, INT64, isInSet(key), Exprs.integer(0), Exprs.integer(1));
  }

  /// Returns the column that has taken each key's place.
  Map<Column, Column> aggregate(
      RelationBuilder rows, Map<Expr, Column> keys, List<Relation.Measure> measures) {
    List<Long> numbers = numbersOf(_ -> true);
    Column repeat = analysis.ids().copy(number);
    Expr all = new Literal(numbers, new ArrayType(INT64));
    rows.unnest(
        new FromBinder.Elements(all, repeat, analysis.newColumn("offset", INT64), Scope.EMPTY),
        Expr.TRUE,
        false);
    Map<Column, Column> masked = new LinkedHashMap<>();
    for (Column key : keys.values()) {
      Expr present = Expressions.substitute(isInSet(key), Map.of(number, repeat));
      masked.computeIfAbsent(
          key, _ -> rows.column(analysis.ids().nameOf(key), Expressions.onlyIf(present, key)));
    }
    Map<Expr, Column> grouped = new LinkedHashMap<>(Map.of(repeat, repeat));
    keys.forEach((value, key) -> grouped.put(value, requireNonNull(masked.get(key))));
    List<Long> totals = numbersOf(Set::isEmpty);
    if (totals.isEmpty()) {
      rows.aggregate(grouped, measures);
      rows.define(number, repeat);
    } else {
      aggregateWithTotals(rows, grouped, measures, repeat, totals);
    }
    return masked;
  }

  /// A set with no keys gives a row even for no input, so its number is joined in.
  private void aggregateWithTotals(
      RelationBuilder rows,
      Map<Expr, Column> keys,
      List<Relation.Measure> measures,
      Column repeat,
      List<Long> totals) {
    List<Relation.Measure> padded =
        Lists.map(
            measures,
            it ->
                new Relation.Measure(
                    analysis.ids().copy(it.column()), it.aggregation(), it.inputs()));
    rows.aggregate(keys, padded);
    Column total = analysis.ids().copy(number);
    Relation values =
        new Relation.Values(
            List.of(total), Lists.map(totals, it -> List.<Expr>of(Exprs.integer(it))));
    rows.join(
        JoinKind.FULL,
        new RelationBuilder(analysis, new Deferred(analysis), values, List.of(total)),
        Expressions.test(Operators.EQUAL, repeat, total));
    rows.define(number, Expr.call(Operators.COALESCE, INT64, repeat, total));
    for (int i = 0; i < measures.size(); i++) {
      rows.define(
          measures.get(i).column(),
          Measures.orOfNoRows(padded.get(i).column(), padded.get(i).aggregation()));
    }
  }

  private Expr isInSet(Column key) {
    List<Long> numbers = numbersOf(set -> set.contains(key));
    return numbers.size() == sets.size()
        ? Expr.TRUE
        : new Call(
            Operators.IN,
            Lists.concat(List.of(number), Lists.map(numbers, Exprs::integer)),
            BOOL,
            false);
  }

  private List<Long> numbersOf(Predicate<Set<Column>> test) {
    return IntStream.range(0, sets.size())
        .filter(i -> test.test(sets.get(i)))
        .asLongStream()
        .boxed()
        .toList();
  }
}
