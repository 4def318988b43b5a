package dev.freshet.sql.analysis;

import dev.freshet.engine.plan.Expr;

/// What a call may be given: a value, or one of two things that only a function can take.
sealed interface Argument permits Typed, Argument.DatePart, Argument.IntervalOf {
  /// How an error message shows this argument.
  String describe();

  /// Such as `MONTH` or `WEEK(MONDAY)`, in upper case.
  record DatePart(String name) implements Argument {
    @Override
    public String describe() {
      return "DATE_TIME_PART";
    }
  }

  /// `INTERVAL amount part`.
  record IntervalOf(Expr amount, DatePart part) implements Argument {
    @Override
    public String describe() {
      return "INTERVAL";
    }
  }
}
