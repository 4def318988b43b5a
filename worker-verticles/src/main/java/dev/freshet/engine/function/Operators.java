package dev.freshet.engine.function;

/// The names of the functions that have a syntax of their own. Analysis has coerced the arguments.
public final class Operators {
  // These five evaluate an argument only for the rows that need it, so they have no kernel.
  /// Two or more BOOL.
  public static final String AND = "$and";

  /// Two or more BOOL.
  public static final String OR = "$or";

  /// Pairs of condition and result, then the ELSE. IF is a CASE.
  public static final String CASE = "$case";

  /// A value, pairs of value and result, then the ELSE: `CASE x WHEN`.
  public static final String SWITCH = "$switch";

  /// One or more values. IFNULL is a COALESCE.
  public static final String COALESCE = "$coalesce";

  public static final String NOT = "$not";
  public static final String EQUAL = "$equal";
  public static final String NOT_EQUAL = "$not_equal";
  public static final String LESS = "$less";
  public static final String LESS_OR_EQUAL = "$less_or_equal";
  public static final String GREATER = "$greater";
  public static final String GREATER_OR_EQUAL = "$greater_or_equal";
  public static final String BETWEEN = "$between";
  public static final String IS_NULL = "$is_null";

  /// IS NOT DISTINCT FROM, for any type. `x IS TRUE` is this with a literal.
  public static final String NOT_DISTINCT = "$not_distinct";

  /// A value, then the list.
  public static final String IN = "$in";

  /// A value, then an ARRAY: `IN UNNEST`.
  public static final String IN_ARRAY = "$in_array";

  public static final String LIKE = "$like";

  public static final String ADD = "$add";
  public static final String SUBTRACT = "$subtract";
  public static final String MULTIPLY = "$multiply";
  public static final String DIVIDE = "$divide";
  public static final String NEGATE = "$negate";
  public static final String BIT_AND = "$bit_and";
  public static final String BIT_OR = "$bit_or";
  public static final String BIT_XOR = "$bit_xor";
  public static final String BIT_NOT = "$bit_not";
  public static final String SHIFT_LEFT = "$shift_left";
  public static final String SHIFT_RIGHT = "$shift_right";

  /// `||`, for STRING, BYTES and ARRAY.
  public static final String CONCAT = "$concat";

  /// A date part, a value, and for a TIMESTAMP perhaps a time zone; gives INT64. `EXTRACT(DATE FROM
  /// x)` and its like are the functions `date`, `time` and `datetime`.
  public static final String EXTRACT = "$extract";

  /// An INT64 and a date part: `INTERVAL n part` as a value.
  public static final String INTERVAL_OF = "$interval";

  /// JSON, and a key or an index.
  public static final String JSON_PART = "$json_part";

  /// An ARRAY and an INT64. The SAFE_ subscripts are safe calls of these two.
  public static final String OFFSET = "$offset";

  public static final String ORDINAL = "$ordinal";

  // These have no signature to match: whoever makes a call gives it its type.
  /// One value. SAFE_CAST is a safe call.
  public static final String CAST = "$cast";

  /// A value, a format and perhaps a time zone.
  public static final String FORMATTED_CAST = "$formatted_cast";

  /// The elements.
  public static final String ARRAY = "$array";

  /// The fields.
  public static final String STRUCT = "$struct";

  /// A STRUCT, and an INT64 literal that counts its fields from zero.
  public static final String FIELD = "$field";

  /// The share of a sorted sample that comes before a row, as a FLOAT64; for planning's own use. It
  /// takes the sample, an ARRAY of STRUCTs of sort keys, and then for each key its value and two
  /// BOOL literals: whether it descends, and whether its NULLs come first.
  public static final String RANGE_SHARE = "$range_share";

  private Operators() {}
}
