package dev.freshet.storage.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Inference, and the spellings of values. In the tables, `~` parts a column's values.
class CsvValuesTest {
  private final CsvFixture csv = new CsvFixture();

  private String file(String values) {
    char delimiter = csv.delimiter == null ? '\t' : csv.delimiter;
    return Stream.of(("v~" + values).split("~", -1))
        .map(value -> '"' + value + '"' + delimiter + "x\n")
        .collect(Collectors.joining());
  }

  private CsvFixture.Table into(ScalarType type, String values) {
    return csv.into(List.of(Field.of("v", type), Field.of("x", ScalarType.STRING)), file(values));
  }

  private static String column(CsvFixture.Table table) {
    return table.rows().stream()
        .map(row -> String.valueOf(row.getFirst()))
        .collect(Collectors.joining("~"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1~-2~ 3 ~+4~−5~１２                     | INT64     | 1~-2~3~4~-5~12
          9223372036854775807~-9223372036854775808 | INT64   | 9223372036854775807~-9223372036854775808
          1~2~3~4~5~6~7~8~2.5                     | FLOAT64   | 1.0~2.0~3.0~4.0~5.0~6.0~7.0~8.0~2.5
          1e3~.5~NaN~-inf~12.0~-0.0               | FLOAT64   | 1000.0~0.5~NaN~-Infinity~12.0~-0.0
          0.30000000000000004~0.10000000000000001 | FLOAT64   | 0.30000000000000004~0.1
          1234567890123456.78~1                   | NUMERIC   | 1234567890123456.78~1
          9007199254740993~0.5                    | NUMERIC   | 9007199254740993~0.5
          1.234~2.500                             | FLOAT64   | 1.234~2.5
          1,234~1,234.5                           | FLOAT64   | 1234.0~1234.5
          1.234~12,5                              | FLOAT64   | 1234.0~12.5
          1,234,567~12                            | INT64     | 1234567~12
          1\u00A0234,5                            | FLOAT64   | 1234.5
          (2.25)~1,000.50-                        | FLOAT64   | -2.25~-1000.5
          TRUE~false                              | BOOL      | true~false
          2026-01-31~2026/2/3~4 Mar 2026~April 5, 2026 | DATE | 2026-01-31~2026-02-03~2026-03-04~2026-04-05
          03/04/2025~13.04.2025                   | DATE      | 2025-04-03~2025-04-13
          3/4/2025~4/13/2025                      | DATE      | 2025-03-04~2025-04-13
          2026-01-31~2026-01-31 10:00             | TIMESTAMP | 2026-01-31T00:00:00Z~2026-01-31T10:00:00Z
          2026-01-31T10:00:00+0530~2026-01-31 10:00:00.5 UTC | TIMESTAMP | 2026-01-31T04:30:00Z~2026-01-31T10:00:00.500Z
          1/31/2026 12:05 AM~1/31/2026 1:05:09 PM | TIMESTAMP | 2026-01-31T00:05:00Z~2026-01-31T13:05:09Z
          10:00:01~9:30 PM                        | TIME      | 10:00:01~21:30
          """)
  void infersTheTypeThatFitsEveryValue(String values, ScalarType type, String expected) {
    CsvFixture.Table table = csv.infer(file(values));
    assertThat(table.schema()).startsWith("v " + type + ",");
    assertThat(column(table)).isEqualTo(expected);
    assertThat(column(into(type, values))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10001~00501
          1~12345678901234567890
          1~10000000000000000000
          +4712345678
          0x1F
          1~2~3~4~5~6~7~8~n/a
          0.1234567890123456789012
          1.5~1e999
          1.5~1e-999
          1.5~2,5
          555 123 456
          10²
          yes~no
          12:30
          2026-02-30
          13/01/2026~01/13/2026
          1/2/26
          2026-01-31 10:00:00.1234567
          """)
  void keepsAsTextWhatATypeWouldChange(String values) {
    CsvFixture.Table table = csv.infer(file(values));
    assertThat(table.schema()).startsWith("v STRING,");
    assertThat(column(table)).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          : | 01/01/2025~03/04/2025 | DAY_FIRST     | 2025-01-01~2025-04-03
          : | 01/01/2025~03/04/2025 | MONTH_FIRST   | 2025-01-01~2025-03-04
          : | 7~1,234               | DECIMAL_POINT | 7~1234
          : | 7~1,234               | DECIMAL_COMMA | 7.0~1.234
          ; | 7~1.234               | DECIMAL_POINT | 7.0~1.234
          ; | 7~1.234               | DECIMAL_COMMA | 7~1234
          , | 7~1,2                 | DECIMAL_POINT | 7~1,2
          , | 7~1,2                 | DECIMAL_COMMA | 7.0~1.2
          """)
  void asksWhereAValueHasTwoMeanings(char delimiter, String values, Notation choice, String read) {
    csv.delimiter = delimiter;
    assertThatThrownBy(() -> csv.infer(file(values)))
        .hasMessageStartingWith("1.csv, line 3, column v: \"" + values.split("~", -1)[1] + '"')
        .hasMessageContaining(choice.option());
    csv.notations = Set.of(choice);
    assertThat(column(csv.infer(file(values)))).isEqualTo(read);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT64   | 007~12.0         | 7~12
          BOOL    | Y~no~1~f         | true~false~true~false
          NUMERIC | 1.0000000005~-.5 | 1.000000001~-0.5
          TIME    | 12:30            | 12:30
          """)
  void takesMoreSpellingsOfAKnownType(ScalarType type, String values, String expected) {
    assertThat(column(into(type, values))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT64   | 1.5                 | is not a valid INT64
          INT64   | 9223372036854775808 | is not a valid INT64
          INT64   | 12.000              | --decimal-separator
          INT64   | 1,234               | --decimal-separator
          FLOAT64 | NULL                | --null-marker 'NULL'
          FLOAT64 | 1,234               | --decimal-separator
          DATE    | 03/04/2025          | --date-order
          DATE    | 2025-02-29          | is not a valid DATE
          DATE    | 2025-02-01 10:00:00 | is not a valid DATE
          BYTES   | not base64!         | is not a valid BYTES
          """)
  void namesABadValue(ScalarType type, String value, String advice) {
    assertThatThrownBy(() -> into(type, "~" + value))
        .hasMessageStartingWith("1.csv, line 3, column v: \"" + value + '"')
        .hasMessageContaining(advice);
  }

  @Test
  void saysWhichValueKeptAColumnFromAType() {
    assertThat(csv.infer("city,kg,n\nOslo,kilos,1\nGraz,2.5,2\nLyon,3,3\nBern,4,n/a\n").notes())
        .containsExactly(
            "kg is STRING so as to keep \"kilos\" (1.csv, line 2)",
            "n is STRING so as to keep \"n/a\" (1.csv, line 5)");
  }

  @Test
  void refusesALateValueInAnotherNotation() {
    assertThatThrownBy(() -> into(ScalarType.FLOAT64, "1.234~".repeat(10) + "12,5"))
        .hasMessageContaining("line 12, column v: \"12,5\"")
        .hasMessageContaining("--decimal-separator comma");
  }

  @Test
  void namesTheLineThatBreaksAColumnsLimits() {
    csv.partBytes = 1000;
    Field id = new Field("id", ScalarType.INT64, true, 0, 0, List.of(), null);
    Field price = new Field("price", ScalarType.NUMERIC, false, 4, 2, List.of(), null);
    assertThatThrownBy(
            () -> csv.into(List.of(id, price), "id,price\n1,1\n", "id,price\n1,1\n\n,2\n"))
        .hasMessageStartingWith("2.csv, line 4, column id:");
    assertThatThrownBy(() -> csv.into(List.of(id, price), "id,price\n1,1\n2,123.4\n"))
        .hasMessageStartingWith("1.csv, line 3, column price:")
        .hasMessageContaining("123.4");
  }

  @ParameterizedTest
  @CsvSource({
    "INT64,UTC",
    "FLOAT64,UTC",
    "NUMERIC,UTC",
    "DATE,UTC",
    "DATETIME,UTC",
    "TIMESTAMP,UTC",
    "TIMESTAMP,Asia/Tokyo"
  })
  void readsCommonFormsAsCastDoes(ScalarType type, ZoneId zone) {
    csv.partBytes = 1 << 20;
    csv.zone = zone;
    Random random = new Random(type.ordinal());
    List<String> texts = Stream.generate(() -> randomText(type, random)).limit(3000).toList();
    assertThat(into(type, String.join("~", texts)).rows().stream().map(List::getFirst))
        .isEqualTo(texts.stream().map(text -> ValueText.parse(type, text, zone)).toList());
  }

  private static String randomText(ScalarType type, Random random) {
    long digits = random.nextLong() >> random.nextInt(64);
    int nanos = List.of(0, 500_000_000, 1000 * random.nextInt(1_000_000)).get(random.nextInt(3));
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(
            random.nextLong(-60_000_000_000L, 250_000_000_000L), nanos, ZoneOffset.UTC);
    String iso = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    return switch (type) {
      case INT64 -> String.valueOf(digits);
      case FLOAT64, NUMERIC -> BigDecimal.valueOf(digits, random.nextInt(18)).toPlainString();
      case DATE -> time.toLocalDate().toString();
      case DATETIME -> iso;
      default -> random.nextBoolean() ? iso + "Z" : iso.replace('T', ' ');
    };
  }
}
