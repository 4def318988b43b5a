package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.AggregatePipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AsPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CombinePipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DistinctPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DropPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExtendPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.LimitPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OrderPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PipeAggregateContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PipeKeyContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RenamePipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ReshapePipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SamplePipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SelectPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SetPipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WherePipeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WithPipeContext;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.sql.syntax.SqlQuery.GroupBy;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.sql.syntax.SqlQuery.Replacement;
import dev.freshet.sql.syntax.SqlQuery.SelectItem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/// Builds pipe operators from the parse tree.
final class PipeBuilder {
  private PipeBuilder() {}

  static Pipe.Placed pipe(PipeContext pipe) {
    return new Pipe.Placed(Trees.position(pipe), operator(pipe));
  }

  private static Pipe operator(PipeContext pipe) {
    return switch (pipe) {
      case SelectPipeContext it ->
          new Pipe.Select(QueryBuilder.select(it.selectList(), null, it.windowClause()));
      case ExtendPipeContext it ->
          new Pipe.Extend(
              Trees.map(it.selectItem(), QueryBuilder::selectItem),
              WindowBuilder.definitions(it.windowClause()));
      case SetPipeContext it ->
          new Pipe.Assign(
              IntStream.range(0, it.identifier().size())
                  .mapToObj(
                      i ->
                          new Replacement(
                              ExpressionBuilder.expression(it.expression(i)),
                              Trees.identifier(it.identifier(i))))
                  .toList());
      case DropPipeContext it -> new Pipe.Drop(Trees.map(it.identifier(), Trees::identifier));
      case RenamePipeContext it ->
          new Pipe.Rename(
              Trees.map(it.identifier(), Trees::identifier),
              Trees.map(it.alias(), alias -> Trees.identifier(alias.identifier())));
      case AsPipeContext it -> new Pipe.As(Trees.identifier(it.identifier()));
      case WherePipeContext it -> new Pipe.Where(ExpressionBuilder.expression(it.expression()));
      case AggregatePipeContext it -> aggregate(it);
      case DistinctPipeContext _ -> new Pipe.Distinct();
      case OrderPipeContext it -> new Pipe.OrderBy(QueryBuilder.orderBy(it.orderBy()));
      case LimitPipeContext it ->
          new Pipe.Limit(
              ExpressionBuilder.expression(it.limit().count),
              ExpressionBuilder.optional(it.limit().skip));
      case CombinePipeContext it ->
          new Pipe.Combine(
              SetOperatorBuilder.common(Collections.nCopies(it.query().size(), it.setOperator())),
              Trees.map(it.query(), QueryBuilder::query));
      case JoinPipeContext it -> {
        if (it.join().JOIN() == null) {
          throw Trees.syntaxError("Unexpected \",\"", it.getStart());
        }
        yield new Pipe.Join(
            FromBuilder.join(new FromItem.PipeInput(Trees.position(it)), it.join()));
      }
      case WithPipeContext it ->
          new Pipe.With(QueryBuilder.namedQueries(it.with()), it.with().RECURSIVE() != null);
      case SamplePipeContext it -> new Pipe.Sample(ExpressionBuilder.expression(it.expression()));
      case ReshapePipeContext it ->
          new Pipe.Reshaping(
              ReshapeBuilder.reshape(it.reshape()), QueryBuilder.alias(it.reshape().alias()));
      default -> throw new AssertionError(pipe.getClass());
    };
  }

  private static Pipe aggregate(AggregatePipeContext pipe) {
    List<SelectItem> aggregates = new ArrayList<>();
    List<OrderKey> aggregateOrder = new ArrayList<>();
    for (PipeAggregateContext rule : pipe.pipeAggregate()) {
      aggregates.add(QueryBuilder.selectItem(rule.selectItem()));
      if (rule.direction() != null) {
        if (!(aggregates.getLast() instanceof Aliased item)) {
          throw Trees.syntaxError("A star cannot have an order", rule.direction().getStart());
        }
        aggregateOrder.add(QueryBuilder.orderKey(item.expression(), rule.direction()));
      }
    }
    GroupBy groupBy = GroupByBuilder.groupBy(Trees.map(pipe.pipeKey(), PipeKeyContext::grouping));
    List<Aliased> names = new ArrayList<>();
    List<OrderKey> keyOrder = new ArrayList<>();
    for (PipeKeyContext rule : pipe.pipeKey()) {
      int count = GroupByBuilder.groupBy(List.of(rule.grouping())).keys().size();
      if (rule.grouping().expression() == null
          && (rule.alias() != null || rule.direction() != null)) {
        throw Trees.syntaxError(
            "Only an expression in GROUP BY can have an alias or an order", rule.getStop());
      }
      for (SqlExpression key : groupBy.keys().subList(names.size(), names.size() + count)) {
        names.add(new Aliased(key, QueryBuilder.alias(rule.alias())));
        if (pipe.ORDER() != null || rule.direction() != null) {
          keyOrder.add(QueryBuilder.orderKey(key, rule.direction()));
        }
      }
    }
    if (aggregates.isEmpty() && names.isEmpty()) {
      throw Trees.syntaxError("AGGREGATE needs an aggregate or a key to group by", pipe.getStart());
    }
    return new Pipe.Aggregate(aggregates, groupBy, names, keyOrder, aggregateOrder);
  }
}
