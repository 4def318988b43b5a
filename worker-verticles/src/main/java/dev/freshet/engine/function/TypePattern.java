package dev.freshet.engine.function;

import dev.freshet.storage.type.Type;

/// The types that a parameter accepts, or the type of a result.
public sealed interface TypePattern {
  /// This type, to which an argument may be coerced.
  record Exactly(Type type) implements TypePattern {}

  /// Patterns that follow the arguments. One type `T` serves a whole signature: the supertype of
  /// the arguments that mention it.
  enum Generic implements TypePattern {
    /// Any `T`.
    ANY,
    /// A `T` that has `=`: one with no ARRAY in it.
    EQUATABLE,
    /// A `T` that has `<`: neither ARRAY nor STRUCT.
    ORDERABLE,
    /// `ARRAY<T>`.
    ARRAY,
    /// A bare word such as `MONTH` or `WEEK(MONDAY)`, passed as a STRING literal in upper case.
    DATE_PART,
    /// `INTERVAL n PART`, passed as two arguments: an INT64, then a [#DATE_PART].
    INTERVAL_OF,
    /// Any type, whatever `T` and the other arguments are.
    EACH,
    /// A STRING and then an [#EACH]. It is the last parameter, and repeats.
    PAIR
  }
}
