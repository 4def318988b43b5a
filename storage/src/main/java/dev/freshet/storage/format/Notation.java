package dev.freshet.storage.format;

/// A convention for spelling values that cannot be told from one value alone.
public enum Notation {
  /// Only spellings that mean the same everywhere.
  PLAIN,
  /// `1,234.5`.
  DECIMAL_POINT,
  /// `1.234,5`.
  DECIMAL_COMMA,
  /// `31/01/2026`.
  DAY_FIRST,
  /// `01/31/2026`.
  MONTH_FIRST;

  /// The convention that reads the same text another way.
  Notation rival() {
    return switch (this) {
      case PLAIN -> PLAIN;
      case DECIMAL_POINT -> DECIMAL_COMMA;
      case DECIMAL_COMMA -> DECIMAL_POINT;
      case DAY_FIRST -> MONTH_FIRST;
      case MONTH_FIRST -> DAY_FIRST;
    };
  }

  /// The option that chooses this.
  String option() {
    return switch (this) {
      case PLAIN -> "no option";
      case DECIMAL_POINT -> "--decimal-separator point";
      case DECIMAL_COMMA -> "--decimal-separator comma";
      case DAY_FIRST -> "--date-order dmy";
      case MONTH_FIRST -> "--date-order mdy";
    };
  }
}
