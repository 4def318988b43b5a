package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.JSON;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/// GoogleSQL's conversions: the implicit ones, what each costs in choosing an overload, and CAST.
final class Coercions {
  static final long IMPOSSIBLE = Long.MAX_VALUE;

  /// Converting any number of literals is cheaper than converting one other value.
  static final long VALUE_STEP = 1 << 20;

  static final Set<Type> TEMPORAL = Set.of(DATE, TIME, DATETIME, TIMESTAMP);

  /// Each converts to those after it.
  private static final List<Type> WIDENING = List.of(INT64, NUMERIC, BIGNUMERIC, FLOAT64);

  private static final BigDecimal NUMERIC_BOUND =
      BigDecimal.ONE.scaleByPowerOfTen(Decimals.PRECISION - Decimals.SCALE);

  private final ZoneId zone;

  Coercions(Analysis analysis) {
    this.zone = analysis.context().environment().zone();
  }

  static boolean allows(Typed value, Type target) {
    return cost(value, target) != IMPOSSIBLE;
  }

  static long cost(Typed value, Type target) {
    if (value.type().equals(target)) {
      return 0;
    }
    return switch (value) {
      case Typed.UntypedNull _, Typed.Failure _ -> 1;
      case Typed.Decimal decimal -> holds(target, decimal.exact()) ? 1 : IMPOSSIBLE;
      case Typed.Constant _ when value.type() == STRING ->
          TEMPORAL.contains(target) ? 1 : IMPOSSIBLE;
      case Typed.Constant _ -> steps(value.type(), target);
      case Typed.Constructed constructed -> costOfParts(constructed, target);
      case Typed.Fixed _ -> {
        long steps = steps(value.type(), target);
        yield steps == IMPOSSIBLE ? IMPOSSIBLE : steps * VALUE_STEP;
      }
    };
  }

  static long add(long cost, long other) {
    return cost == IMPOSSIBLE || other == IMPOSSIBLE ? IMPOSSIBLE : cost + other;
  }

  /// Converts a value that [#allows] it.
  Expr coerce(Typed value, Type target) {
    if (value.type().equals(target)) {
      return value.expr();
    }
    if (value instanceof Typed.Constructed constructed) {
      return convertParts(constructed, target, this::coerce);
    }
    if (value instanceof Typed.Failure(Call call)) {
      return new Call(call.function(), call.arguments(), target, call.safe());
    }
    if (value instanceof Typed.Decimal decimal) {
      return new Literal(Decimals.normalize(target, decimal.exact()), target);
    }
    if (value.expr() instanceof Literal literal) {
      Object constant = literal.value();
      if (constant == null) {
        return new Literal(null, target);
      }
      if (constant instanceof String text) {
        return parse(text, (ScalarType) target);
      }
      if (constant instanceof Long number) {
        Object widened =
            Decimals.isDecimal(target) ? BigDecimal.valueOf(number) : (Object) number.doubleValue();
        return new Literal(widened, target);
      }
    }
    return Expr.call(Operators.CAST, target, value.expr());
  }

  Expr cast(Typed value, Type target, boolean safe) {
    if (value instanceof Typed.Constructed(Expr struct, List<Typed> parts)
        && struct.type() instanceof StructType
        && parts.stream().anyMatch(Typed.Decimal.class::isInstance)
        && parts.stream().allMatch(part -> part.expr() instanceof Literal)) {
      // GoogleSQL folds a STRUCT of literals before it casts it, which makes its fractions doubles.
      List<Typed> folded =
          parts.stream()
              .map(part -> part instanceof Typed.Decimal ? new Typed.Fixed(part.expr()) : part)
              .toList();
      return cast(new Typed.Constructed(struct, folded), target, safe);
    }
    if (value instanceof Typed.Constructed constructed && !safe && fits(constructed, target)) {
      return convertParts(constructed, target, (part, type) -> cast(part, type, false));
    }
    boolean castable = ScalarFunctions.canCast(value.type(), target);
    // Bad text must fail only if the cast is evaluated and not safe, so it is not parsed here.
    boolean mayHoldText = value.type() == STRING || value instanceof Typed.Constructed;
    if (value.type().equals(target) || (allows(value, target) && !(mayHoldText && castable))) {
      return coerce(value, target);
    }
    if (!castable) {
      throw invalidQuery("Invalid cast from " + value.type() + " to " + target);
    }
    return new Call(Operators.CAST, List.of(value.expr()), target, safe);
  }

  /// The value of a literal such as `DATE '2026-01-31'`.
  Literal typedLiteral(String text, ScalarType type) {
    try {
      return new Literal(ValueText.parse(type, text, zone), type);
    } catch (FreshetException failure) {
      throw type == JSON ? failure : invalidQuery("Invalid " + type + " literal: \"" + text + "\"");
    }
  }

  private Literal parse(String text, ScalarType type) {
    try {
      return typedLiteral(text, type);
    } catch (FreshetException _) {
      throw invalidQuery("Could not cast literal \"" + text + "\" to type " + type);
    }
  }

  private static long steps(Type from, Type to) {
    if (equivalent(from, to)) {
      return 0;
    }
    if (from instanceof StructType source
        && to instanceof StructType target
        && source.fields().size() == target.fields().size()) {
      long total = 0;
      for (int i = 0; i < source.fields().size(); i++) {
        total = add(total, steps(Types.part(source, i), Types.part(target, i)));
      }
      return total;
    }
    if (WIDENING.contains(from) && WIDENING.indexOf(from) < WIDENING.indexOf(to)) {
      return (long) WIDENING.indexOf(to) - WIDENING.indexOf(from);
    }
    return from == DATE && to == DATETIME ? 1 : IMPOSSIBLE;
  }

  private static boolean holds(Type type, BigDecimal number) {
    return type == NUMERIC
        ? number.abs().compareTo(NUMERIC_BOUND) < 0
        : type == BIGNUMERIC && BigNumerics.holds(number);
  }

  /// Whether the types differ in the names of fields at most.
  private static boolean equivalent(Type left, Type right) {
    if (left instanceof ArrayType(Type from) && right instanceof ArrayType(Type to)) {
      return steps(from, to) == 0;
    }
    return left.equals(right);
  }

  private static long costOfParts(Typed.Constructed value, Type target) {
    long total = fits(value, target) ? 0 : IMPOSSIBLE;
    for (int i = 0; i < value.parts().size() && total != IMPOSSIBLE; i++) {
      total = add(total, cost(value.parts().get(i), Types.part(target, i)));
    }
    return total;
  }

  private static boolean fits(Typed.Constructed value, Type target) {
    return switch (target) {
      case ArrayType _ -> value.type() instanceof ArrayType;
      case StructType struct ->
          value.type() instanceof StructType && struct.fields().size() == value.parts().size();
      case ScalarType _ -> false;
    };
  }

  private static Expr convertParts(
      Typed.Constructed value, Type target, BiFunction<Typed, Type, Expr> conversion) {
    List<Expr> parts = new ArrayList<>();
    for (Typed part : value.parts()) {
      parts.add(conversion.apply(part, Types.part(target, parts.size())));
    }
    return Exprs.construct(target, parts);
  }
}
