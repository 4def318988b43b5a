package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.JSON;
import static dev.freshet.storage.type.ScalarType.NUMERIC;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.Signature;
import dev.freshet.engine.function.TypePattern;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.Operator;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.FunctionCall;
import dev.freshet.sql.syntax.SqlExpression.Operation;
import dev.freshet.sql.syntax.SqlExpression.Subscript;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Binds operators and subscripts, most of which are functions under another syntax.
record OperatorBinder(ExpressionBinder binder) {
  private static final Set<Type> NUMBERS = Set.of(INT64, NUMERIC, BIGNUMERIC, FLOAT64);
  private static final Set<String> SUBSCRIPTS =
      Set.of("OFFSET", "ORDINAL", "SAFE_OFFSET", "SAFE_ORDINAL");

  Typed operation(Operation operation) {
    Operator operator = operation.operator();
    List<Typed> values = binder.bindAll(operation.operands());
    Expr result = operator(operator, values);
    // A plus sign leaves a literal as it is.
    return operator == Operator.PLUS ? values.getFirst() : new Typed.Fixed(result);
  }

  private Expr operator(Operator operator, List<Typed> values) {
    return switch (operator) {
      case AND -> logical(Operators.AND, operator, values);
      case OR -> logical(Operators.OR, operator, values);
      case IS_TRUE -> is(Expr.TRUE, operator, values);
      case IS_FALSE -> is(Expr.FALSE, operator, values);
      case IS_UNKNOWN -> logical(Operators.IS_NULL, operator, values);
      case IS_DISTINCT_FROM -> {
        values.forEach(value -> Types.checkGroupable(value.type(), "IS DISTINCT FROM"));
        yield Expressions.not(apply(Operators.NOT_DISTINCT, operator, values));
      }
      case PLUS -> plus(values.getFirst());
      case NOT -> apply(Operators.NOT, operator, values);
      case EQUAL -> apply(Operators.EQUAL, operator, values);
      case NOT_EQUAL -> apply(Operators.NOT_EQUAL, operator, values);
      case LESS -> apply(Operators.LESS, operator, values);
      case LESS_OR_EQUAL -> apply(Operators.LESS_OR_EQUAL, operator, values);
      case GREATER -> apply(Operators.GREATER, operator, values);
      case GREATER_OR_EQUAL -> apply(Operators.GREATER_OR_EQUAL, operator, values);
      case BETWEEN -> apply(Operators.BETWEEN, operator, values);
      case LIKE -> apply(Operators.LIKE, operator, values);
      case IN -> apply(Operators.IN, operator, values);
      case IN_UNNEST -> apply(Operators.IN_ARRAY, operator, values);
      case IS_NULL -> apply(Operators.IS_NULL, operator, values);
      case ADD -> apply(Operators.ADD, operator, values);
      case SUBTRACT -> apply(Operators.SUBTRACT, operator, values);
      case MULTIPLY -> apply(Operators.MULTIPLY, operator, values);
      case DIVIDE -> apply(Operators.DIVIDE, operator, values);
      case CONCAT -> apply(Operators.CONCAT, operator, values);
      case SHIFT_LEFT -> apply(Operators.SHIFT_LEFT, operator, values);
      case SHIFT_RIGHT -> apply(Operators.SHIFT_RIGHT, operator, values);
      case BIT_AND -> apply(Operators.BIT_AND, operator, values);
      case BIT_XOR -> apply(Operators.BIT_XOR, operator, values);
      case BIT_OR -> apply(Operators.BIT_OR, operator, values);
      case BIT_NOT -> apply(Operators.BIT_NOT, operator, values);
      case NEGATE -> apply(Operators.NEGATE, operator, values);
    };
  }

  Expr subscript(Subscript subscript) {
    Expr base = binder.bind(subscript.base()).expr();
    if (base.type() == JSON) {
      List<Typed> operands = List.of(new Typed.Fixed(base), binder.bind(subscript.index()));
      return new CallBinder(binder).resolve(Operators.JSON_PART, "operator []", operands, false);
    }
    String mode = "OFFSET";
    SqlExpression position = subscript.index();
    if (position instanceof FunctionCall call && call.arguments().size() == 1) {
      String name = String.join(".", call.name()).toUpperCase(Locale.ROOT);
      if (SUBSCRIPTS.contains(name)) {
        mode = name;
        position = call.arguments().getFirst();
      }
    }
    if (base.type() instanceof ScalarType) {
      throw invalidQuery(
          "Element access using [] is not supported on values of type " + base.type());
    }
    Expr index = binder.bindAs(position, INT64, "The position in []");
    boolean fromOne = mode.endsWith("ORDINAL");
    if (base.type() instanceof ArrayType(Type element)) {
      String function = fromOne ? Operators.ORDINAL : Operators.OFFSET;
      return new Call(function, List.of(base, index), element, mode.startsWith("SAFE"));
    }
    return fieldAt(base, index, fromOne ? 1 : 0);
  }

  private static Expr fieldAt(Expr struct, Expr index, int first) {
    if (!(index instanceof Literal(Long position, Type _))) {
      throw invalidQuery("A STRUCT's field position must be an integer literal");
    }
    if (position < first || position - first >= ((StructType) struct.type()).fields().size()) {
      throw invalidQuery("Field position " + position + " is out of bounds for " + struct.type());
    }
    return Exprs.field(struct, (int) (position - first));
  }

  private Expr apply(String function, Operator operator, List<Typed> values) {
    return new CallBinder(binder).resolve(function, "operator " + operator.symbol(), values, false);
  }

  private Expr logical(String function, Operator operator, List<Typed> values) {
    TypePattern bool = new TypePattern.Exactly(BOOL);
    List<Signature> signatures = List.of(new Signature(List.of(bool), true, bool));
    Overloads.Match match =
        Overloads.resolve("operator " + operator.symbol(), signatures, values, binder.coercions());
    return new Call(function, match.arguments(), BOOL, false);
  }

  private Expr is(Literal truth, Operator operator, List<Typed> values) {
    return logical(
        Operators.NOT_DISTINCT, operator, List.of(values.getFirst(), new Typed.Constant(truth)));
  }

  private static Expr plus(Typed value) {
    if (!NUMBERS.contains(value.type())) {
      throw invalidQuery(
          "No matching signature for operator + for argument types: " + value.type());
    }
    return value.expr();
  }
}
