package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.Extreme;
import dev.freshet.sql.syntax.SqlExpression.FunctionCall;
import dev.freshet.sql.syntax.SqlExpression.Modifiers;
import dev.freshet.sql.syntax.SqlExpression.NullHandling;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Binds a call of an aggregate function, with its modifiers, to the column that will hold it.
record AggregateBinder(ExpressionBinder binder) {
  private static final Set<String> ENDING_IN_A_CONSTANT =
      Set.of(
          "string_agg", "approx_quantiles", "approx_top_count", "approx_top_sum", "hll_count.init");
  private static final Set<String> RESPECTING_NULLS = Set.of("array_agg", "approx_quantiles");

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
    checkArguments(name, inputs);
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
            AggregateFunctions.resultType(name, Exprs.types(match.arguments()), match.type()),
            modifiers.distinct(),
            modifiers.nulls() == NullHandling.IGNORE
                || (modifiers.nulls() == NullHandling.DEFAULT && name.equals("approx_quantiles")),
            order,
            limit == null ? Long.MAX_VALUE : QueryBinder.count(binder.analysis(), limit, "LIMIT"));
    // Making an accumulator rejects the modifiers that the function does not take.
    var _ = AggregateFunctions.create(aggregation);
    Extreme having = modifiers.having();
    if (having != null) {
      inputs.add(binder.bind(having.key()).expr());
      checkOrderable(inputs.getLast().type(), "HAVING MAX or MIN");
      aggregation = aggregation.atExtreme(inputs.getLast().type(), having.greatest());
    }
    return new Measures.Use(aggregation, inputs);
  }

  private static void checkArguments(String name, List<Expr> arguments) {
    String shown = name.toUpperCase(Locale.ROOT);
    if (ENDING_IN_A_CONSTANT.contains(name)
        && arguments.size() > 1
        && !Expressions.columns(arguments.getLast()).isEmpty()) {
      throw invalidQuery(
          "Argument %d to %s must be a literal or query parameter"
              .formatted(arguments.size(), shown));
    }
    if (name.startsWith("approx_")) {
      Types.checkGroupable(arguments.getFirst().type(), shown);
    } else if (name.equals("max_by") || name.equals("min_by")) {
      checkOrderable(arguments.getLast().type(), shown);
    }
  }

  private static void checkOrderable(Type key, String user) {
    if (!Types.isOrderable(key)) {
      throw invalidQuery(user + " cannot order values of type " + key);
    }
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
    if (modifiers.nulls() == NullHandling.RESPECT && !RESPECTING_NULLS.contains(name)) {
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
