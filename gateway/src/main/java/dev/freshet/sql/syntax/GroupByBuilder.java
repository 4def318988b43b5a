package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.syntax.GoogleSqlParser.GroupingContext;
import dev.freshet.sql.syntax.SqlQuery.GroupBy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Builds a GROUP BY clause, and lists the sets that ROLLUP, CUBE and GROUPING SETS stand for.
final class GroupByBuilder {
  private static final int MAX_SETS = 4096;
  private static final List<List<Integer>> ONE_EMPTY_SET = List.of(List.of());

  private final List<SqlExpression> keys = new ArrayList<>();

  private GroupByBuilder() {}

  static GroupBy groupBy(List<GroupingContext> items) {
    GroupByBuilder builder = new GroupByBuilder();
    List<List<Integer>> sets = ONE_EMPTY_SET;
    for (GroupingContext item : items) {
      sets = product(sets, builder.sets(item, false), item);
    }
    return new GroupBy(false, List.copyOf(builder.keys), sets);
  }

  private List<List<Integer>> sets(GroupingContext item, boolean nested) {
    if (item.expression() != null) {
      return List.of(add(ExpressionBuilder.expression(item.expression()), nested));
    }
    if (item.SETS() != null && nested) {
      throw Trees.syntaxError("GROUPING SETS cannot be nested", item.getStart());
    }
    List<List<Integer>> sets = new ArrayList<>(item.SETS() == null ? ONE_EMPTY_SET : List.of());
    for (GroupingContext inner : item.grouping()) {
      sets.addAll(sets(inner, true));
      checkCount(sets.size(), inner);
    }
    for (SqlExpression element : ExpressionBuilder.expressions(item.expressions())) {
      List<List<Integer>> extended = item.CUBE() != null ? sets : List.of(sets.getLast());
      sets.addAll(product(extended, List.of(add(element, true)), item));
      checkCount(sets.size(), item);
    }
    return sets;
  }

  /// Within ROLLUP, CUBE and GROUPING SETS, a list in parentheses is several keys and no STRUCT.
  private List<Integer> add(SqlExpression element, boolean nested) {
    int first = keys.size();
    if (nested && element instanceof SqlExpression.StructConstructor list && list.tuple()) {
      list.fields().forEach(field -> keys.add(field.expression()));
    } else {
      keys.add(element);
    }
    return IntStream.range(first, keys.size()).boxed().toList();
  }

  private static List<List<Integer>> product(
      List<List<Integer>> lefts, List<List<Integer>> rights, GroupingContext item) {
    checkCount(lefts.size() * rights.size(), item);
    return lefts.stream()
        .flatMap(
            left ->
                rights.stream().map(right -> Stream.concat(left.stream(), right.stream()).toList()))
        .toList();
  }

  private static void checkCount(int sets, GroupingContext item) {
    if (sets > MAX_SETS) {
      throw invalidQuery("At most " + MAX_SETS + " grouping sets are allowed")
          .at(Trees.position(item));
    }
  }
}
