package dev.freshet.loadtests.fuzz;

import java.util.List;

/// The types that random queries use.
enum Kind {
  BOOL("BOOL", "BOOLEAN"),
  INT("INT64", "BIGINT"),
  NUMERIC("NUMERIC", "DECIMAL(38,9)"),
  FLOAT("FLOAT64", "DOUBLE"),
  STRING("STRING", "VARCHAR"),
  DATE("DATE", "DATE"),
  TIMESTAMP("TIMESTAMP", "TIMESTAMP"),
  INTS("ARRAY<INT64>", "BIGINT[]"),
  PAIR("STRUCT<a INT64, s STRING>", "STRUCT(a BIGINT, s VARCHAR)"),
  PAIRS("ARRAY<STRUCT<a INT64, s STRING>>", "STRUCT(a BIGINT, s VARCHAR)[]");

  /// The kinds that group, sort and compare. The commonest keys appear more than once.
  static final List<Kind> SCALARS =
      List.of(INT, INT, INT, STRING, STRING, NUMERIC, NUMERIC, FLOAT, DATE, TIMESTAMP, BOOL);

  static final List<Kind> NUMBERS = List.of(INT, NUMERIC, FLOAT);

  private final String google;
  private final String duck;

  Kind(String google, String duck) {
    this.google = google;
    this.duck = duck;
  }

  Sql type() {
    return new Sql(google, duck);
  }

  boolean isScalar() {
    return SCALARS.contains(this);
  }

  boolean isArray() {
    return this == INTS || this == PAIRS;
  }

  Sql nullValue() {
    return Sql.of("CAST(NULL AS $0)", type());
  }

  /// A scalar, from the text that CAST reads.
  Sql literal(String text) {
    String quoted = "CAST('%s' AS %s)";
    String literal =
        switch (this) {
          case BOOL, INT -> text;
          case FLOAT -> text.endsWith("inf") ? quoted.formatted(text, google) : text;
          case STRING -> "'" + text.replace("'", "\\'") + "'";
          default -> "%s '%s'".formatted(google, text);
        };
    return new Sql(literal, quoted.formatted(text.replace("'", "''"), duck));
  }
}
