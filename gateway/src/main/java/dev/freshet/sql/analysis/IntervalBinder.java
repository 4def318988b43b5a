package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.INTERVAL;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlExpression.IntervalExpression;
import dev.freshet.storage.type.IntervalText;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// Binds `INTERVAL`: as a value, or as the amount and the part that DATE_ADD and its like take.
record IntervalBinder(ExpressionBinder binder) {
  Expr value(IntervalExpression interval) {
    Typed amount = binder.bind(interval.amount());
    Identifier last = interval.lastPart();
    Optional<IntervalText.Part> from = field(interval.part());
    Optional<IntervalText.Part> to = last == null ? from : field(last);
    if (last != null && (from.isEmpty() || to.isEmpty() || from.get().compareTo(to.get()) >= 0)) {
      throw invalidQuery("Invalid interval datetime fields: " + interval.part() + " TO " + last);
    }
    if (amount instanceof Typed.Constant(Literal(String text, _))
        && from.isPresent()
        && to.isPresent()) {
      return new Literal(IntervalText.parse(text, from.get(), to.get()), INTERVAL);
    }
    if (last != null) {
      throw invalidQuery("An INTERVAL with a range of parts takes a string literal");
    }
    Argument.IntervalOf parts = amountAndPart(amount, interval);
    return new CallBinder(binder)
        .resolve(
            Operators.INTERVAL_OF,
            "INTERVAL",
            List.of(new Typed.Fixed(parts.amount()), parts.part()),
            false);
  }

  Argument.IntervalOf amountAndPart(IntervalExpression interval) {
    return amountAndPart(binder.bind(interval.amount()), interval);
  }

  private Argument.IntervalOf amountAndPart(Typed amount, IntervalExpression interval) {
    boolean text = amount instanceof Typed.Constant && amount.type() == STRING;
    if (!text && !Coercions.allows(amount, INT64)) {
      throw invalidQuery("Interval value must be coercible to INT64 type")
          .at(interval.amount().position());
    }
    return new Argument.IntervalOf(
        binder.coercions().coerce(amount, INT64),
        new Argument.DatePart(interval.part().text().toUpperCase(Locale.ROOT)));
  }

  private static Optional<IntervalText.Part> field(Identifier name) {
    return Arrays.stream(IntervalText.Part.values())
        .filter(part -> part.name().equalsIgnoreCase(name.text()))
        .findAny();
  }
}
