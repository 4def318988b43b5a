package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.notImplemented;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.sql.syntax.FromItem.JoinItem;
import dev.freshet.sql.syntax.FromItem.JoinOperator;
import dev.freshet.sql.syntax.FromItem.PathItem;
import dev.freshet.sql.syntax.FromItem.SubqueryItem;
import dev.freshet.sql.syntax.FromItem.UnnestItem;
import dev.freshet.sql.syntax.GoogleSqlParser.AliasContext;
import dev.freshet.sql.syntax.GoogleSqlParser.FromItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.GroupByContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinConditionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.LimitContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OrderByContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PathItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.QueryContext;
import dev.freshet.sql.syntax.GoogleSqlParser.QueryTermContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ReplacementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SelectContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SelectItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SetOperatorContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SortKeyContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StarContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SubqueryItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.UnnestItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WithOffsetContext;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.sql.syntax.SqlQuery.GroupBy;
import dev.freshet.sql.syntax.SqlQuery.NamedQuery;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.sql.syntax.SqlQuery.Parenthesized;
import dev.freshet.sql.syntax.SqlQuery.QueryBody;
import dev.freshet.sql.syntax.SqlQuery.Replacement;
import dev.freshet.sql.syntax.SqlQuery.Select;
import dev.freshet.sql.syntax.SqlQuery.SelectAs;
import dev.freshet.sql.syntax.SqlQuery.SelectItem;
import dev.freshet.sql.syntax.SqlQuery.SetOperation;
import dev.freshet.sql.syntax.SqlQuery.SetOperator;
import dev.freshet.sql.syntax.SqlQuery.Star;
import dev.freshet.storage.error.Position;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/// Builds queries and their FROM clauses from the parse tree.
final class QueryBuilder {
  private QueryBuilder() {}

  static SqlQuery query(QueryContext query) {
    LimitContext limit = query.limit();
    return new SqlQuery(
        Trees.position(query),
        Trees.map(
            query.namedQuery(),
            named -> new NamedQuery(Trees.identifier(named.identifier()), query(named.query()))),
        body(query),
        orderBy(query.orderBy()),
        limit == null ? null : ExpressionBuilder.expression(limit.count),
        limit == null ? null : ExpressionBuilder.optional(limit.skip));
  }

  static List<OrderKey> orderBy(@Nullable OrderByContext orderBy) {
    return orderBy == null ? List.of() : Trees.map(orderBy.sortKey(), QueryBuilder::sortKey);
  }

  private static OrderKey sortKey(SortKeyContext key) {
    boolean descending = key.DESC() != null;
    boolean nullsFirst = key.NULLS() == null ? !descending : key.FIRST() != null;
    return new OrderKey(ExpressionBuilder.expression(key.expression()), descending, nullsFirst);
  }

  private static QueryBody body(QueryContext query) {
    List<QueryBody> inputs = Trees.map(query.queryTerm(), QueryBuilder::term);
    if (inputs.size() == 1) {
      return inputs.getFirst();
    }
    SetOperatorContext first = query.setOperator(0);
    for (SetOperatorContext other : query.setOperator()) {
      if (!other.getText().equalsIgnoreCase(first.getText())) {
        throw Trees.syntaxError(
            "Different set operations cannot be used in the same query without using parentheses"
                + " for grouping",
            other.getStart());
      }
    }
    SetOperator operator = SetOperator.valueOf(first.kind.getText().toUpperCase(Locale.ROOT));
    if (operator != SetOperator.UNION) {
      Nesting.check(inputs.size(), Nesting.MAX_PARENTHESES, Trees.position(first));
    }
    return new SetOperation(
        inputs.getFirst().position(), operator, first.DISTINCT() != null, inputs);
  }

  private static QueryBody term(QueryTermContext term) {
    return term.select() == null
        ? new Parenthesized(Trees.position(term), query(term.query()))
        : select(term.select());
  }

  private static Select select(SelectContext select) {
    SelectAs as = select.STRUCT() != null ? SelectAs.STRUCT : SelectAs.VALUE;
    JoinsContext from = select.joins();
    GroupByContext groupBy = select.groupBy();
    return new Select(
        Trees.position(select),
        select.DISTINCT() != null,
        select.AS() == null ? SelectAs.COLUMNS : as,
        Trees.map(select.selectItem(), QueryBuilder::selectItem),
        from == null ? null : from(from),
        ExpressionBuilder.optional(select.where),
        groupBy == null
            ? null
            : new GroupBy(Trees.map(groupBy.expression(), ExpressionBuilder::expression)),
        ExpressionBuilder.optional(select.having));
  }

  private static SelectItem selectItem(SelectItemContext item) {
    StarContext star = item.star();
    if (star == null) {
      return new Aliased(ExpressionBuilder.expression(item.expression()), alias(item.alias()));
    }
    return new Star(
        Trees.position(item),
        ExpressionBuilder.optional(item.expression()),
        Trees.identifiers(star.columnNames()),
        Trees.map(star.replacement(), QueryBuilder::replacement));
  }

  private static Replacement replacement(ReplacementContext replacement) {
    return new Replacement(
        ExpressionBuilder.expression(replacement.expression()),
        Trees.identifier(replacement.identifier()));
  }

  static FromItem from(JoinsContext from) {
    return joins(from, from.fromItem(), from.join());
  }

  private static FromItem joins(
      ParserRuleContext chain, FromItemContext first, List<JoinContext> joins) {
    Nesting.checkChain(chain, joins.size());
    FromItem joined = fromItem(first);
    boolean afterComma = false;
    for (JoinContext join : joins) {
      JoinOperator operator = joinOperator(join);
      if (afterComma && (operator == JoinOperator.RIGHT || operator == JoinOperator.FULL)) {
        throw Trees.syntaxError(
            operator + " JOIN must be parenthesized when following a comma join", join.getStart());
      }
      if (join.joinCondition().size() > 1) {
        throw notImplemented("consecutive ON and USING clauses")
            .at(Trees.position(join.joinCondition(1)));
      }
      afterComma |= join.JOIN() == null;
      JoinConditionContext condition = join.joinCondition(0);
      joined =
          new JoinItem(
              Trees.position(join),
              operator,
              joined,
              fromItem(join.fromItem()),
              condition == null ? null : ExpressionBuilder.optional(condition.expression()),
              condition == null ? List.of() : Trees.identifiers(condition.columnNames()));
    }
    return joined;
  }

  private static JoinOperator joinOperator(JoinContext join) {
    if (join.joinKind() != null) {
      return JoinOperator.valueOf(join.getStart().getText().toUpperCase(Locale.ROOT));
    }
    return join.JOIN() == null ? JoinOperator.CROSS : JoinOperator.INNER;
  }

  static FromItem fromItem(FromItemContext item) {
    Position position = Trees.position(item);
    return switch (item) {
      case PathItemContext path ->
          new PathItem(
              position,
              Trees.path(path.path()),
              alias(path.alias()),
              offset(path.withOffset()),
              path.asOf == null ? null : ExpressionBuilder.expression(path.asOf),
              path.percent == null ? null : ExpressionBuilder.expression(path.percent));
      case UnnestItemContext unnest ->
          new UnnestItem(
              position,
              ExpressionBuilder.expression(unnest.expression()),
              alias(unnest.alias()),
              offset(unnest.withOffset()));
      case SubqueryItemContext subquery ->
          new SubqueryItem(position, query(subquery.query()), alias(subquery.alias()));
      case JoinItemContext join -> joins(join, join.fromItem(), join.join());
      default -> throw new AssertionError(item.getClass());
    };
  }

  static @Nullable Identifier alias(@Nullable AliasContext alias) {
    return alias == null ? null : Trees.identifier(alias.identifier());
  }

  private static @Nullable Identifier offset(@Nullable WithOffsetContext offset) {
    if (offset == null) {
      return null;
    }
    return requireNonNullElse(
        alias(offset.alias()), new Identifier(Trees.position(offset), "offset"));
  }
}
