package dev.freshet.storage.format;

import dev.freshet.storage.type.BigNumerics;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import java.util.List;

/// Which SQL types stand for those of Parquet and Avro, where there is a choice.
///
/// @param lists whether a Parquet LIST is an ARRAY, or the records that spell it in the file
/// @param maps the same for a MAP, which as an ARRAY has STRUCTs of `key` and `value`
/// @param avroTimes whether Avro's dates and times are such, or the integers that hold them
/// @param decimals some of NUMERIC, BIGNUMERIC and STRING; none stands for all
public record TypeChoices(
    boolean lists,
    boolean maps,
    boolean enumsAsStrings,
    boolean avroTimes,
    List<ScalarType> decimals) {
  private static final List<ScalarType> NARROWEST_FIRST =
      List.of(ScalarType.NUMERIC, ScalarType.BIGNUMERIC, ScalarType.STRING);

  /// The narrowest allowed type that holds such decimals, or else the widest.
  public ScalarType decimal(int precision, int scale) {
    List<ScalarType> allowed =
        NARROWEST_FIRST.stream().filter(t -> decimals.isEmpty() || decimals.contains(t)).toList();
    int whole = precision - scale;
    return allowed.stream()
        .filter(
            type ->
                type == ScalarType.NUMERIC
                    ? scale <= Decimals.SCALE && whole <= Decimals.PRECISION - Decimals.SCALE
                    : scale <= BigNumerics.SCALE && whole <= BigNumerics.WHOLE_DIGITS + 1)
        .findFirst()
        .orElse(allowed.getLast());
  }
}
