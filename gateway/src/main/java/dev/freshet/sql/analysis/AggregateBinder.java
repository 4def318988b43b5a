package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.FunctionCall;
import dev.freshet.sql.syntax.SqlExpression.Modifiers;
import dev.freshet.sql.syntax.SqlExpression.NullHandling;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Binds a call of an aggregate function, with its modifiers, to the column that will hold it.
record AggregateBinder(ExpressionBinder binder) {
  Expr call(String name, FunctionCall call) {
    Measures measures = measures(name);
    Measures.Use use = use(name, call);
    WindowCalls windows = binder.windows();
    if (windows != null) {
      use.inputs()
          .forEach(input -> windows.refuseIn(input, "the arguments of an aggregate function"));
    }
    return binder.mention(measures.add(use.aggregation(), use.inputs()), call.position());
  }

  Expr grouping(FunctionCall call) {
    Measures measures = measures("grouping");
    if (call.arguments().size() != 1 || !call.modifiers().equals(Modifiers.NONE)) {
      throw invalidQuery("GROUPING takes exactly one argument, with no modifiers");
    }
    return binder.mention(
        measures.grouping(binder.bind(call.arguments().getFirst()).expr()), call.position());
  }

  private Measures measures(String name) {
    Measures measures = binder.measures();
    if (measures == null) {
      throw invalidQuery(
          "Aggregate function "
              + name.toUpperCase(Locale.ROOT)
              + " not allowed in "
              + binder.clause());
    }
    return measures;
  }

  /// The call and its inputs, whether it is over groups or over a window.
  Measures.Use use(String name, FunctionCall call) {
    String shown = name.toUpperCase(Locale.ROOT);
    Modifiers modifiers = call.modifiers();
    checkForm(name, call);
    Overloads.Match match =
        Overloads.resolve(
            "aggregate function " + shown,
            AggregateFunctions.overloads(name),
            binder.bindAll(call.arguments()),
            binder.coercions());
    List<Expr> inputs = new ArrayList<>(match.arguments());
    if (name.equals("string_agg")
        && inputs.size() > 1
        && !Expressions.columns(inputs.get(1)).isEmpty()) {
      throw invalidQuery("Argument 2 to STRING_AGG must be a literal or query parameter");
    }
    if (modifiers.distinct()) {
      inputs.forEach(input -> Types.checkGroupable(input.type(), shown + "(DISTINCT)"));
    }
    List<SortKey> order = order(modifiers, inputs);
    SqlExpression limit = modifiers.limit();
    Aggregation aggregation =
        new Aggregation(
            name,
            Exprs.types(inputs),
            match.arguments().size(),
            match.type(),
            modifiers.distinct(),
            modifiers.nulls() == NullHandling.IGNORE,
            order,
            limit == null ? Long.MAX_VALUE : QueryBinder.count(binder.analysis(), limit, "LIMIT"));
    // Making an accumulator rejects the modifiers that the function does not take.
    var _ = AggregateFunctions.create(aggregation);
    return new Measures.Use(aggregation, inputs);
  }

  private static void checkForm(String name, FunctionCall call) {
    Modifiers modifiers = call.modifiers();
    boolean count = name.equals("count");
    if (modifiers.star() && !count) {
      throw invalidQuery("Argument * can only be used in COUNT(*)");
    }
    if (count && !modifiers.star() && call.arguments().isEmpty()) {
      throw invalidQuery("No matching signature for aggregate function COUNT with no arguments");
    }
    if (modifiers.nulls() == NullHandling.RESPECT && !name.equals("array_agg")) {
      throw invalidQuery("RESPECT NULLS is not allowed in " + name.toUpperCase(Locale.ROOT));
    }
  }

  /// Adds to `inputs` the values to order by that are not arguments already.
  private List<SortKey> order(Modifiers modifiers, List<Expr> inputs) {
    List<SortKey> order = new ArrayList<>();
    for (OrderKey key : modifiers.orderBy()) {
      Expr value = QueryBinder.orderable(binder.bind(key.expression()).expr(), key);
      if (!inputs.contains(value) || Traits.isVolatile(value)) {
        if (modifiers.distinct()) {
          throw invalidQuery(
                  "An aggregate function that has both DISTINCT and ORDER BY arguments can only"
                      + " ORDER BY expressions that are arguments to the function")
              .at(key.expression().position());
        }
        inputs.add(value);
      }
      order.add(new SortKey(inputs.lastIndexOf(value), key.descending(), key.nullsFirst()));
    }
    return order;
  }
}
