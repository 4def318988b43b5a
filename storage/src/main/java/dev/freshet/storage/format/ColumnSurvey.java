package dev.freshet.storage.format;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Narrows the readings of one column to those that fit every value it is shown.
final class ColumnSurvey {
  /// The file that values come from.
  record Origin(String name, char delimiter) {}

  /// A value to tell the user about.
  private record Sighting(Origin file, long line, String text) {}

  private final List<Reading> readings;
  private final Set<Notation> chosen;
  private final boolean inferring;
  private final CommonForms forms = new CommonForms();

  // Sets of readings, with a bit for each.
  private final int numbers;
  private final int integers;
  private final int commas;
  private final int moments;
  private final int dates;
  private int fitting;

  private boolean hasValue;

  /// The first value that two notations read differently.
  private @Nullable Sighting doubt;

  /// The first value that no remaining reading fits. The survey goes on without it, to learn
  /// whether it is the odd one out.
  private @Nullable Sighting misfit;

  private boolean hasFittingValue;

  private ColumnSurvey(List<Reading> candidates, Set<Notation> chosen, boolean inferring) {
    this.chosen = chosen;
    this.inferring = inferring;
    readings = candidates.stream().filter(this::isAllowed).toList();
    numbers = setOf(Reading::isNumber);
    integers = setOf(reading -> reading.type() == ScalarType.INT64);
    commas = setOf(reading -> reading.notation() == Notation.DECIMAL_COMMA);
    dates = setOf(reading -> reading.type() == ScalarType.DATE);
    moments =
        setOf(r -> r.type() == ScalarType.TIMESTAMP || r.type() == ScalarType.DATETIME) | dates;
    fitting = setOf(_ -> true);
  }

  /// A survey for a type and a notation that lose nothing.
  static ColumnSurvey ofAnyType(Set<Notation> chosen) {
    return new ColumnSurvey(Reading.INFERRED, chosen, true);
  }

  /// The same for JSON, which has one way to write a number.
  static ColumnSurvey ofJson(Set<Notation> chosen) {
    List<Reading> readings =
        Reading.INFERRED.stream()
            .filter(r -> !r.isNumber() || r.notation() == Notation.PLAIN)
            .toList();
    return new ColumnSurvey(readings, chosen, true);
  }

  /// A survey for the notation of a column whose type is known.
  static ColumnSurvey of(ScalarType type, Set<Notation> chosen) {
    // An INT64 column is no evidence that 12.000 means twelve thousand.
    ScalarType widest = type == ScalarType.INT64 ? ScalarType.FLOAT64 : type;
    return new ColumnSurvey(Reading.of(widest), chosen, false);
  }

  private boolean isAllowed(Reading reading) {
    boolean readsPoints = reading.isNumber() && reading.notation() == Notation.PLAIN;
    return !chosen.contains(readsPoints ? Notation.DECIMAL_COMMA : reading.notation().rival());
  }

  private int setOf(Predicate<Reading> test) {
    int set = 0;
    for (int i = 0; i < readings.size(); i++) {
      set |= test.test(readings.get(i)) ? 1 << i : 0;
    }
    return set;
  }

  void observe(Origin file, long line, char[] text, int from, int to) {
    if (fitting == 0) {
      return;
    }
    int before = fitting;
    if (!observeCommonForm(text, from, to)) {
      observe(file, line, new String(text, from, to - from));
    }
    hasValue = true;
    hasFittingValue |= fitting != 0;
    if (fitting == 0 && !inferring) {
      fitting = before; // It is a bad value, which says nothing about the others.
    } else if (fitting == 0 && misfit == null) {
      misfit = new Sighting(file, line, new String(text, from, to - from));
      fitting = before;
    }
  }

  private boolean observeCommonForm(char[] text, int from, int to) {
    long digits = forms.decimal(text, from, to);
    if (digits != CommonForms.NONE && forms.scale() == 0) {
      boolean fitsAll = Math.abs(digits) < CommonForms.EXACT_IN_DOUBLE;
      fitting &= numbers;
      return fitsAll || (fitting & ~integers) == 0;
    }
    if (digits != CommonForms.NONE) {
      // Three decimals could be a group of thousands, which takes a closer look.
      boolean settled =
          Math.abs(digits) < CommonForms.EXACT_IN_DOUBLE
              && forms.scale() <= Decimals.SCALE
              && inferring
              && (forms.scale() != 3 || (fitting & commas) == 0);
      fitting &= settled ? numbers & ~integers & ~commas : numbers;
      return settled;
    }
    if (CommonForms.date(text, from, to) != CommonForms.NONE) {
      fitting &= moments;
      return true;
    }
    if (inferring && CommonForms.timestamp(text, from, to, true) != CommonForms.NONE) {
      fitting &= moments & ~dates;
      return true;
    }
    return false;
  }

  void observe(Origin file, long line, String text) {
    hasValue = true;
    Object earlier = null;
    for (int i = 0; i < readings.size(); i++) {
      if ((fitting & (1 << i)) == 0) {
        continue;
      }
      Reading reading = readings.get(i);
      Object value = reading.read(text);
      if (value == null || (inferring && !reading.keeps(text, value))) {
        fitting &= ~(1 << i);
        continue;
      }
      boolean differs =
          earlier != null && earlier.getClass() == value.getClass() && !earlier.equals(value);
      boolean listOrDecimal =
          reading.notation() == Notation.DECIMAL_COMMA && text.indexOf(',') >= 0;
      if (doubt == null && (differs || listOrDecimal)) {
        doubt = new Sighting(file, line, text);
      }
      earlier = value;
    }
  }

  /// Adds what a survey of the same column found in later rows.
  void merge(ColumnSurvey later) {
    fitting &= later.fitting;
    hasValue |= later.hasValue;
    hasFittingValue |= later.hasFittingValue;
    doubt = doubt == null ? later.doubt : doubt;
    misfit = misfit == null ? later.misfit : misfit;
  }

  /// Why a column that has numbers, dates or the like is STRING, if it is.
  Optional<String> note(String column) {
    return Optional.ofNullable(hasFittingValue ? misfit : null)
        .map(
            odd ->
                column
                    + " is STRING so as to keep "
                    + FileErrors.quoted(odd.text())
                    + " ("
                    + FileErrors.place(odd.file().name(), odd.line())
                    + ")");
  }

  boolean hasValue() {
    return hasValue;
  }

  /// Whether there are values, and they could all be of one type other than STRING.
  boolean isTyped() {
    return hasValue && fitting != 0 && misfit == null;
  }

  /// The best reading that fits, if there are values and one does.
  ///
  /// @throws FreshetException if the values could as well mean something else
  Optional<Reading> conclude(String column) {
    if (!isTyped()) {
      return Optional.empty();
    }
    int plain = fitting & setOf(reading -> reading.notation() == Notation.PLAIN);
    Reading best = readings.get(Integer.numberOfTrailingZeros(plain == 0 ? fitting : plain));
    if (doubt != null && isInDoubt(best, doubt.file().delimiter())) {
      Notation notation =
          best.notation() == Notation.PLAIN ? Notation.DECIMAL_POINT : best.notation();
      throw FileErrors.inField(
          doubt.file().name(),
          doubt.line(),
          column,
          "%s can be read in two ways, and no other value settles it. Choose with %s or %s"
              .formatted(
                  FileErrors.quoted(doubt.text()), notation.option(), notation.rival().option()));
    }
    return Optional.of(best);
  }

  private boolean isInDoubt(Reading best, char delimiter) {
    Notation notation = best.notation();
    if (notation == Notation.PLAIN) {
      // Files with semicolons mostly come from where 1.234 is above a thousand.
      return delimiter == ';' && (fitting & commas) != 0;
    }
    // Between commas, "1,2" is as likely a list as a number.
    boolean mayBeList = notation == Notation.DECIMAL_COMMA && delimiter == ',' && inferring;
    return (mayBeList && !chosen.contains(notation))
        || (fitting & setOf(reading -> reading.notation() == notation.rival())) != 0;
  }

  /// The notation for a column whose values so far say nothing, or fit none.
  Notation defaultNotation() {
    return readings.stream()
        .map(Reading::notation)
        .filter(chosen::contains)
        .findFirst()
        .orElse(Notation.PLAIN);
  }
}
