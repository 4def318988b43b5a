package dev.freshet.replicate.source;

/// A column of a source's table. It is stored as JSON, so its components keep their names.
///
/// @param id grows with each column that is added
/// @param sourceType in the source's words
/// @param type of its copy, in GoogleSQL
/// @param filled whether the rows that were there when it was added may have been given a value
public record SourceColumn(String name, int id, String sourceType, String type, boolean filled) {
  /// The type of a column whose values cannot be read.
  public static final String UNSUPPORTED = "";

  /// The narrowest type that holds every such decimal exactly.
  public static String decimalType(int precision, int scale) {
    if (scale <= 9 && precision - scale <= 29) {
      return "NUMERIC";
    }
    return scale <= 38 && precision - scale <= 38 ? "BIGNUMERIC" : "STRING";
  }
}
