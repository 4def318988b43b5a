package dev.freshet.server.estimate;

/// What statistics say of a number over the rows of one split. NaN is "not known".
///
/// @param mean exact for a column, and a guess for an expression
record Extent(double low, double high, double mean) {
  static final Extent UNKNOWN = of(Double.NaN);

  static Extent of(double constant) {
    return new Extent(constant, constant, constant);
  }

  Extent plus(Extent other) {
    return new Extent(low + other.low, high + other.high, mean + other.mean);
  }

  Extent negated() {
    return new Extent(-high, -low, -mean);
  }

  Extent times(Extent other) {
    double a = low * other.low;
    double b = low * other.high;
    double c = high * other.low;
    double d = high * other.high;
    return new Extent(
        Math.min(Math.min(a, b), Math.min(c, d)),
        Math.max(Math.max(a, b), Math.max(c, d)),
        mean * other.mean);
  }

  Extent inverse() {
    return low > 0 || high < 0 ? new Extent(1 / high, 1 / low, 1 / mean) : UNKNOWN;
  }

  /// Of a number that is sometimes this and sometimes the other.
  Extent or(Extent other) {
    return new Extent(
        Math.min(low, other.low),
        Math.max(high, other.high),
        Math.abs(mean) > Math.abs(other.mean) ? mean : other.mean);
  }
}
