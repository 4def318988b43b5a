package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.WindowCall;
import dev.freshet.engine.plan.WindowFrame;
import dev.freshet.engine.plan.WindowFrame.Edge;
import dev.freshet.engine.window.WindowFunction;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.FunctionCall;
import dev.freshet.sql.syntax.SqlExpression.Modifiers;
import dev.freshet.sql.syntax.SqlExpression.NullHandling;
import dev.freshet.sql.syntax.SqlExpression.Over;
import dev.freshet.sql.syntax.SqlQuery.OrderKey;
import dev.freshet.sql.syntax.WindowSpec;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds a call with OVER to the column that will hold it.
record WindowBinder(ExpressionBinder binder) {
  private record Bound(WindowCall call, List<Expr> inputs) {}

  Expr bind(Over over) {
    WindowCalls windows = binder.windows();
    if (windows == null) {
      throw invalidQuery("Analytic function not allowed in " + binder.clause());
    }
    WindowSpec window = windows.whole(over.window());
    ExpressionBinder inherited =
        over.window().base() == null ? binder : binder.in(windows.namedScope());
    List<Expr> partition = Typed.exprs(inherited.bindAll(window.partitionBy()));
    partition.forEach(key -> Types.checkGroupable(key.type(), "PARTITION BY"));
    ExpressionBinder ordering = over.window().orderBy().isEmpty() ? inherited : binder;
    List<WindowCalls.Key> order = new ArrayList<>();
    for (OrderKey key : window.orderBy()) {
      Expr value = QueryBinder.orderable(ordering.bind(key.expression()).expr(), key);
      order.add(new WindowCalls.Key(value, key.descending(), key.nullsFirst()));
    }

    String name = String.join(".", over.call().name()).toLowerCase(Locale.ROOT);
    WindowFunction function = WindowFunction.named(name).orElse(null);
    Bound bound =
        function == null
            ? aggregate(name, over.call(), window, frame(window, order))
            : analytic(function, over.call(), window, frame(window, order));
    List<Expr> inputs = bound.inputs();
    if (function != null && function.isPercentile()) {
      inputs = List.of(binder.deferred().stable(inputs.getFirst()));
      order.add(new WindowCalls.Key(inputs.getFirst(), false, true));
    }
    return binder.mention(
        windows.add(bound.call(), inputs, new WindowCalls.Layout(partition, order)),
        over.position());
  }

  private Bound aggregate(String name, FunctionCall call, WindowSpec window, WindowFrame frame) {
    if (name.startsWith("safe.")) {
      throw notImplemented("SAFE. before a window function");
    }
    if (!AggregateFunctions.names().contains(name)) {
      var _ = new CallBinder(binder).call(call);
      throw invalidQuery(
          "Function " + name.toUpperCase(Locale.ROOT) + " does not support an OVER clause");
    }
    Modifiers modifiers = call.modifiers();
    if (!modifiers.orderBy().isEmpty() || modifiers.limit() != null) {
      throw invalidQuery("ORDER BY and LIMIT in arguments are not supported on analytic functions");
    }
    if (modifiers.distinct() && (!window.orderBy().isEmpty() || !frame.coversPartition())) {
      throw invalidQuery("Window ORDER BY and frames are not allowed if DISTINCT is specified");
    }
    Measures.Use use = new AggregateBinder(binder).use(name, call);
    Aggregation aggregation = use.aggregation();
    return new Bound(
        new WindowCall(name, aggregation, aggregation.type(), false, List.of(), frame),
        use.inputs());
  }

  private Bound analytic(
      WindowFunction function, FunctionCall call, WindowSpec window, WindowFrame frame) {
    checkForm(function, call.modifiers(), window);
    Overloads.Match match =
        Overloads.resolve(
            "analytic function " + function,
            function.overloads(),
            binder.bindAll(call.arguments()),
            binder.coercions());
    List<Expr> arguments = new ArrayList<>(match.arguments());
    if (function == WindowFunction.LAG || function == WindowFunction.LEAD) {
      List<Expr> defaults = List.of(Exprs.integer(1), new Literal(null, match.type()));
      arguments.addAll(defaults.subList(arguments.size() - 1, 2));
    }
    int inputs = arguments.isEmpty() || function == WindowFunction.NTILE ? 0 : 1;
    List<Literal> constants = new ArrayList<>();
    for (int i = inputs; i < arguments.size(); i++) {
      constants.add(constant(arguments.get(i), "Argument " + (i + 1) + " to " + function));
    }
    if (!constants.isEmpty()) {
      checkRange(
          function, constants.getFirst().value(), "Argument " + (inputs + 1) + " to " + function);
    }
    NullHandling nulls = call.modifiers().nulls();
    boolean ignoreNulls =
        function.isPercentile() ? nulls != NullHandling.RESPECT : nulls == NullHandling.IGNORE;
    return new Bound(
        new WindowCall(
            function.name().toLowerCase(Locale.ROOT),
            null,
            match.type(),
            ignoreNulls,
            constants,
            frame),
        arguments.subList(0, inputs));
  }

  private static void checkForm(WindowFunction function, Modifiers modifiers, WindowSpec window) {
    if (modifiers.star()
        || modifiers.distinct()
        || !modifiers.orderBy().isEmpty()
        || modifiers.limit() != null) {
      throw invalidQuery(
          "Analytic function "
              + function
              + " cannot be called with *, DISTINCT, ORDER BY or LIMIT");
    }
    if (modifiers.nulls() != NullHandling.DEFAULT
        && !function.takesFrame()
        && !function.isPercentile()) {
      throw invalidQuery(
          "IGNORE NULLS and RESPECT NULLS are not allowed for analytic function " + function);
    }
    if (window.frame() != null && !function.takesFrame()) {
      throw invalidQuery("Window framing clause is not allowed for analytic function " + function);
    }
    if (function != WindowFunction.ROW_NUMBER
        && function.isPercentile() != window.orderBy().isEmpty()) {
      throw invalidQuery(
          "Window ORDER BY is "
              + (function.isPercentile() ? "not allowed" : "required")
              + " for analytic function "
              + function);
    }
  }

  private static void checkRange(WindowFunction function, @Nullable Object value, String role) {
    if (function.isPercentile()) {
      if (!(value instanceof Number share
          && share.doubleValue() >= 0
          && share.doubleValue() <= 1)) {
        throw invalidQuery(role + " must be in the range [0, 1]");
      }
      return;
    }
    int least = function == WindowFunction.LAG || function == WindowFunction.LEAD ? 0 : 1;
    if (!(value instanceof Long number && number >= least)) {
      throw invalidQuery(role + " must be at least " + least);
    }
  }

  private Literal constant(Expr value, String role) {
    if (!Expressions.columns(value).isEmpty() || Traits.isVolatile(value)) {
      throw invalidQuery(role + " must be constant");
    }
    return Evaluator.constant(value, binder.analysis().context().environment());
  }

  private WindowFrame frame(WindowSpec window, List<WindowCalls.Key> order) {
    WindowSpec.Frame frame = window.frame();
    if (frame == null) {
      return order.isEmpty() ? WindowFrame.PARTITION : WindowFrame.RUNNING;
    }
    WindowFrame bound =
        new WindowFrame(
            frame.byRange(), bound(frame, frame.start(), order), bound(frame, frame.end(), order));
    Edge start = bound.start().edge();
    Edge end = bound.end().edge();
    if (start.compareTo(end) > 0
        || start == Edge.UNBOUNDED_FOLLOWING
        || end == Edge.UNBOUNDED_PRECEDING) {
      throw invalidQuery(
              ("A window frame cannot start at " + start + " and end at " + end).replace('_', ' '))
          .at(frame.position());
    }
    if (frame.byRange() && order.isEmpty() && !bound.coversPartition()) {
      throw invalidQuery("A RANGE-based window without an ORDER BY clause must be UNBOUNDED")
          .at(frame.position());
    }
    return bound;
  }

  private WindowFrame.Bound bound(
      WindowSpec.Frame frame, WindowSpec.Bound bound, List<WindowCalls.Key> order) {
    SqlExpression offset = bound.offset();
    if (offset == null) {
      boolean current = bound.direction() == WindowSpec.Direction.CURRENT_ROW;
      return new WindowFrame.Bound(
          current ? Edge.CURRENT_ROW : Edge.valueOf("UNBOUNDED_" + bound.direction()), null);
    }
    Type type = frame.byRange() && order.size() == 1 ? order.getFirst().value().type() : INT64;
    if (frame.byRange()
        && (order.size() != 1
            || !Set.<Type>of(INT64, NUMERIC, BIGNUMERIC, FLOAT64).contains(type))) {
      throw invalidQuery(
              "A RANGE-based window with an offset must have exactly one ORDER BY key, which is"
                  + " numeric")
          .at(frame.position());
    }
    String role = "A window frame's offset";
    Literal value = constant(binder.bindAs(offset, type, role), role);
    if (!(value.value() instanceof Number number && number.doubleValue() >= 0)) {
      throw invalidQuery(role + " cannot be NULL, negative or NaN").at(offset.position());
    }
    return new WindowFrame.Bound(Edge.valueOf(bound.direction().name()), value);
  }
}
