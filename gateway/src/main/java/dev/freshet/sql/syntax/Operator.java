package dev.freshet.sql.syntax;

/// The built-in operators. A negated test, such as NOT LIKE, is NOT over the plain one.
public enum Operator {
  /// AND and OR take any number of operands.
  AND("AND"),
  OR("OR"),
  NOT("NOT"),
  EQUAL("="),
  NOT_EQUAL("!="),
  LESS("<"),
  LESS_OR_EQUAL("<="),
  GREATER(">"),
  GREATER_OR_EQUAL(">="),
  BETWEEN("BETWEEN"),
  LIKE("LIKE"),
  /// The value, then the list.
  IN("IN"),
  IN_UNNEST("IN UNNEST"),
  IS_NULL("IS NULL"),
  IS_UNKNOWN("IS UNKNOWN"),
  IS_TRUE("IS TRUE"),
  IS_FALSE("IS FALSE"),
  IS_DISTINCT_FROM("IS DISTINCT FROM"),
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  CONCAT("||"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT(">>"),
  BIT_AND("&"),
  BIT_XOR("^"),
  BIT_OR("|"),
  BIT_NOT("~"),
  PLUS("+"),
  NEGATE("-");

  private final String symbol;

  Operator(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }
}
