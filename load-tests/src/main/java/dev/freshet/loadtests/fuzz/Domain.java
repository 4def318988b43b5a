package dev.freshet.loadtests.fuzz;

import static dev.freshet.loadtests.fuzz.Term.UNBOUNDED;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// The columns that every table has after `id`, and the values that they and literals draw from.
enum Domain {
  K(Kind.INT, 9),
  N(Kind.INT, 1000),
  HUGE(Kind.INT, UNBOUNDED),
  PRICE(Kind.NUMERIC, 1000),
  WIDE(Kind.NUMERIC, UNBOUNDED),
  FINE(Kind.NUMERIC, 1e11),
  F(Kind.FLOAT, 10),
  WILD(Kind.FLOAT, UNBOUNDED),
  S(Kind.STRING, 0),
  NOTE(Kind.STRING, 0),
  D(Kind.DATE, 0),
  FAR(Kind.DATE, UNBOUNDED),
  TS(Kind.TIMESTAMP, 0),
  FLAG(Kind.BOOL, 0),
  TAGS(Kind.INTS, 9),
  PAIR(Kind.PAIR, 9),
  ITEMS(Kind.PAIRS, 9);

  private static final List<String> HUGE_VALUES =
      words("0 1 -1 255 2147483648 -2147483649 9223372036854775807 -9223372036854775808");
  private static final List<String> WIDE_VALUES =
      words(
          """
          0 1 2.5 0.000000001 -0.000000001 9223372036.854775808 9223372036854775807
          99999999999999999999999999999.999999999 -99999999999999999999999999999.999999999\
          """);
  private static final List<String> WILD_VALUES =
      words("0.0 -0.0 0.1 1.0 4.9e-324 1.7976931348623157e308 -1e300 inf -inf");
  private static final List<String> STRINGS =
      List.of("", "a", "A", "ab", "abc", "b", "b a", " a ", "é", "日本", "😀", "it's", "a%", "7");
  private static final List<String> FAR_VALUES =
      words("0001-01-01 1959-12-31 1969-12-31 1970-01-01 2024-02-29 2160-01-01 9999-12-31");
  private static final List<String> TIMES =
      words("00:00:00 00:00:00.000001 12:30:00 23:59:59.999999");
  private static final LocalDate FIRST_DAY = LocalDate.of(2023, 12, 28);

  private final Kind kind;
  private final double bound;

  Domain(Kind kind, double bound) {
    this.kind = kind;
    this.bound = bound;
  }

  /// A literal of the kind, which is now and then NULL.
  static Term literal(Kind kind, Dice dice) {
    Domain domain = dice.pick(Stream.of(values()).filter(each -> each.kind == kind).toList());
    return domain.column().as(dice.chance(6) ? kind.nullValue() : domain.value(dice, 20));
  }

  Term column() {
    return new Term(Sql.of(name().toLowerCase(Locale.ROOT)), kind, bound);
  }

  /// A value to store. GoogleSQL stores no NULL array.
  Sql cell(Dice dice, int nullPercent) {
    return !kind.isArray() && dice.chance(nullPercent)
        ? kind.nullValue()
        : value(dice, nullPercent);
  }

  private Sql value(Dice dice, int nullPercent) {
    return switch (this) {
      case K -> kind.literal(String.valueOf(dice.below(10)));
      case N -> kind.literal(String.valueOf(dice.between(-1000, 1000) / dice.between(1, 50)));
      case HUGE -> kind.literal(dice.pick(HUGE_VALUES));
      case PRICE ->
          decimal(dice.chance(50) ? dice.between(-4, 20) * 50L : dice.between(-9999, 99_999), 2);
      case WIDE -> kind.literal(dice.pick(WIDE_VALUES));
      case FINE -> decimal(dice.between(-99_999, 99_999) * 1_000_003L, dice.between(0, 9));
      case F -> kind.literal(String.valueOf(dice.between(-20, 40) / 4.0));
      case WILD -> kind.literal(dice.pick(WILD_VALUES));
      case S -> kind.literal(dice.pick(STRINGS));
      case NOTE ->
          kind.literal(
              String.join("", dice.several(1, 4, () -> dice.pick(STRINGS)))
                  .repeat(dice.chance(10) ? 30 : 1));
      case D -> kind.literal(day(dice));
      case FAR -> kind.literal(dice.pick(FAR_VALUES));
      case TS -> kind.literal(day(dice) + " " + dice.pick(TIMES));
      case FLAG -> kind.literal(dice.chance(50) ? "TRUE" : "FALSE");
      case TAGS -> array(dice.several(0, 4, () -> K.value(dice, 0)));
      case PAIR -> Calls.PAIR.with(K.cell(dice, nullPercent), S.cell(dice, nullPercent));
      case ITEMS -> array(dice.several(0, 3, () -> PAIR.value(dice, nullPercent)));
    };
  }

  private Sql array(List<Sql> elements) {
    return new Sql("$0[$1]", "CAST([$1] AS $0)").with(kind.type(), Sql.join(", ", elements));
  }

  private static Sql decimal(long unscaled, int scale) {
    return Kind.NUMERIC.literal(BigDecimal.valueOf(unscaled, scale).toPlainString());
  }

  private static String day(Dice dice) {
    return FIRST_DAY.plusDays(dice.below(dice.chance(70) ? 8 : 70)).toString();
  }

  private static List<String> words(String text) {
    return List.of(text.split("\\s+", -1));
  }
}
