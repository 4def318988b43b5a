package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.notImplemented;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.sql.syntax.FromItem.JoinItem;
import dev.freshet.sql.syntax.FromItem.JoinOperator;
import dev.freshet.sql.syntax.FromItem.PathItem;
import dev.freshet.sql.syntax.FromItem.ReshapedItem;
import dev.freshet.sql.syntax.FromItem.SubqueryItem;
import dev.freshet.sql.syntax.FromItem.UnnestItem;
import dev.freshet.sql.syntax.GoogleSqlParser.FromItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.FunctionItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinConditionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PathItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ReshapeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ReshapedContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SubqueryItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.UnnestItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WithOffsetContext;
import dev.freshet.storage.error.Position;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/// Builds FROM clauses from the parse tree.
final class FromBuilder {
  private FromBuilder() {}

  static FromItem from(JoinsContext from) {
    return joins(from, from.reshaped(), from.join());
  }

  private static FromItem joins(
      ParserRuleContext chain, ReshapedContext first, List<JoinContext> joins) {
    Nesting.checkChain(chain, joins.size());
    FromItem joined = reshaped(first);
    boolean afterComma = false;
    for (JoinContext join : joins) {
      JoinOperator operator = joinOperator(join);
      if (afterComma && (operator == JoinOperator.RIGHT || operator == JoinOperator.FULL)) {
        throw Trees.syntaxError(
            operator + " JOIN must be parenthesized when following a comma join", join.getStart());
      }
      afterComma |= join.JOIN() == null;
      joined = join(joined, join);
    }
    return joined;
  }

  static JoinItem join(FromItem left, JoinContext join) {
    if (join.joinCondition().size() > 1) {
      throw notImplemented("consecutive ON and USING clauses")
          .at(Trees.position(join.joinCondition(1)));
    }
    JoinConditionContext condition = join.joinCondition(0);
    return new JoinItem(
        Trees.position(join),
        joinOperator(join),
        left,
        reshaped(join.reshaped()),
        condition == null ? null : ExpressionBuilder.optional(condition.expression()),
        condition == null ? List.of() : Trees.identifiers(condition.columnNames()));
  }

  private static JoinOperator joinOperator(JoinContext join) {
    if (join.joinKind() != null) {
      return JoinOperator.valueOf(join.getStart().getText().toUpperCase(Locale.ROOT));
    }
    return join.JOIN() == null ? JoinOperator.CROSS : JoinOperator.INNER;
  }

  private static FromItem reshaped(ReshapedContext rule) {
    Nesting.check(rule.reshape().size(), Nesting.MAX_PARENTHESES, Trees.position(rule));
    FromItem item = fromItem(rule.fromItem());
    for (ReshapeContext reshape : rule.reshape()) {
      item =
          new ReshapedItem(
              Trees.position(reshape),
              item,
              ReshapeBuilder.reshape(reshape),
              QueryBuilder.alias(reshape.alias()));
    }
    return item;
  }

  static FromItem fromItem(FromItemContext item) {
    Position position = Trees.position(item);
    return switch (item) {
      case PathItemContext path ->
          new PathItem(
              position,
              Trees.path(path.path()),
              QueryBuilder.alias(path.alias()),
              offset(path.withOffset()),
              ExpressionBuilder.optional(path.asOf),
              ExpressionBuilder.optional(path.percent));
      case FunctionItemContext call ->
          new FromItem.FunctionItem(
              position,
              Trees.path(call.path()),
              call.expressions() == null
                  ? List.of()
                  : Trees.map(call.expressions().expression(), ExpressionBuilder::expression),
              QueryBuilder.alias(call.alias()));
      case UnnestItemContext unnest ->
          new UnnestItem(
              position,
              ExpressionBuilder.expression(unnest.expression()),
              QueryBuilder.alias(unnest.alias()),
              offset(unnest.withOffset()));
      case SubqueryItemContext subquery ->
          new SubqueryItem(
              position, QueryBuilder.query(subquery.query()), QueryBuilder.alias(subquery.alias()));
      case JoinItemContext join -> joins(join, join.reshaped(), join.join());
      default -> throw new AssertionError(item.getClass());
    };
  }

  private static @Nullable Identifier offset(@Nullable WithOffsetContext offset) {
    if (offset == null) {
      return null;
    }
    return requireNonNullElse(
        QueryBuilder.alias(offset.alias()), new Identifier(Trees.position(offset), "offset"));
  }
}
