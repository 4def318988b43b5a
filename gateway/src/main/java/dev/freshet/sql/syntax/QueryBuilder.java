package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.AliasContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DirectionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.GroupByContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.LimitContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OrderByContext;
import dev.freshet.sql.syntax.GoogleSqlParser.QueryContext;
import dev.freshet.sql.syntax.GoogleSqlParser.QueryTermContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ReplacementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SelectContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SelectItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SelectListContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SortKeyContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StarContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WindowClauseContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WithContext;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.sql.syntax.SqlQuery.GroupBy;
import dev.freshet.sql.syntax.SqlQuery.NamedQuery;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.sql.syntax.SqlQuery.Parenthesized;
import dev.freshet.sql.syntax.SqlQuery.Piped;
import dev.freshet.sql.syntax.SqlQuery.QueryBody;
import dev.freshet.sql.syntax.SqlQuery.Replacement;
import dev.freshet.sql.syntax.SqlQuery.Select;
import dev.freshet.sql.syntax.SqlQuery.SelectAs;
import dev.freshet.sql.syntax.SqlQuery.SelectItem;
import dev.freshet.sql.syntax.SqlQuery.SetOperation;
import dev.freshet.sql.syntax.SqlQuery.Star;
import dev.freshet.storage.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Builds queries from the parse tree.
final class QueryBuilder {
  private QueryBuilder() {}

  static SqlQuery query(QueryContext query) {
    List<NamedQuery> with = namedQueries(query.with());
    boolean recursive = !with.isEmpty() && query.with().RECURSIVE() != null;
    JoinsContext from = query.joins();
    if (from == null && query.pipe().isEmpty()) {
      return standard(query, with, recursive);
    }
    Position position = Trees.position(query);
    Piped body =
        new Piped(
            position,
            from == null ? null : FromBuilder.from(from),
            from == null ? standard(query, List.of(), false) : null,
            Trees.map(query.pipe(), PipeBuilder::pipe));
    return new SqlQuery(position, with, recursive, body, List.of(), null, null);
  }

  private static SqlQuery standard(QueryContext query, List<NamedQuery> with, boolean recursive) {
    LimitContext limit = query.limit();
    return new SqlQuery(
        Trees.position(query),
        with,
        recursive,
        body(query),
        orderBy(query.orderBy()),
        limit == null ? null : ExpressionBuilder.expression(limit.count),
        limit == null ? null : ExpressionBuilder.optional(limit.skip));
  }

  static List<NamedQuery> namedQueries(@Nullable WithContext with) {
    return with == null
        ? List.of()
        : Trees.map(
            with.namedQuery(),
            it -> new NamedQuery(Trees.identifier(it.identifier()), query(it.query())));
  }

  static List<OrderKey> orderBy(@Nullable OrderByContext orderBy) {
    return orderBy == null ? List.of() : Trees.map(orderBy.sortKey(), QueryBuilder::sortKey);
  }

  private static OrderKey sortKey(SortKeyContext key) {
    return orderKey(ExpressionBuilder.expression(key.expression()), key.direction());
  }

  static OrderKey orderKey(SqlExpression value, @Nullable DirectionContext direction) {
    boolean descending = direction != null && direction.DESC() != null;
    boolean nullsFirst =
        (direction == null || direction.NULLS() == null) ? !descending : direction.FIRST() != null;
    return new OrderKey(value, descending, nullsFirst);
  }

  private static QueryBody body(QueryContext query) {
    List<QueryBody> inputs = Trees.map(query.queryTerm(), QueryBuilder::term);
    if (inputs.size() == 1) {
      return inputs.getFirst();
    }
    return new SetOperation(
        inputs.getFirst().position(), SetOperatorBuilder.common(query.setOperator()), inputs);
  }

  private static QueryBody term(QueryTermContext term) {
    return term.select() == null
        ? new Parenthesized(Trees.position(term), query(term.query()))
        : select(term.select().selectList(), term.select(), term.select().windowClause());
  }

  /// A pipe's SELECT has no `clauses`.
  static Select select(
      SelectListContext list,
      @Nullable SelectContext clauses,
      @Nullable WindowClauseContext windows) {
    SelectAs as = list.STRUCT() != null ? SelectAs.STRUCT : SelectAs.VALUE;
    return new Select(
        Trees.position(list),
        list.DISTINCT() != null,
        list.AS() == null ? SelectAs.COLUMNS : as,
        Trees.map(list.selectItem(), QueryBuilder::selectItem),
        clauses == null || clauses.joins() == null ? null : FromBuilder.from(clauses.joins()),
        clauses == null ? null : ExpressionBuilder.optional(clauses.where),
        clauses == null || clauses.groupBy() == null ? null : groupBy(clauses.groupBy()),
        clauses == null ? null : ExpressionBuilder.optional(clauses.having),
        clauses == null ? null : ExpressionBuilder.optional(clauses.qualify),
        WindowBuilder.definitions(windows));
  }

  private static GroupBy groupBy(GroupByContext clause) {
    return clause.ALL() == null
        ? GroupByBuilder.groupBy(clause.grouping())
        : new GroupBy(true, List.of(), List.of(List.of()));
  }

  static SelectItem selectItem(SelectItemContext item) {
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

  static @Nullable Identifier alias(@Nullable AliasContext alias) {
    return alias == null ? null : Trees.identifier(alias.identifier());
  }
}
