package dev.freshet.storage.format;

import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.format.CsvOptions.Matching;
import dev.freshet.storage.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Delimiters, quotes, lines, titles and headers.
class CsvLayoutTest {
  private static final List<Field> SHOP =
      List.of(Field.of("id", INT64), Field.of("city", STRING), Field.of("unit_price", FLOAT64));
  private static final String CLEAN =
      "id INT64, city STRING, unit_price FLOAT64 [[1, Oslo, 2.5], [2, Graz, AT, 10.25]]";

  private final CsvFixture csv = new CsvFixture();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,city,unit_price\n1,Oslo,2.5\n2,\"Graz, AT\",10.25\n",
        "\uFEFF\"id\",city,unit_price\r\n1,Oslo,2.5\r\n2,\"Graz, AT\",10.25",
        "id,city,unit_price\r1,Oslo,2.5\r2,\"Graz, AT\",10.25\r",
        "\nid,city,unit_price\n\n1,Oslo,2.5\n,,\n  \n2,\"Graz, AT\",10.25\n,,\n\n",
        "id;city;unit_price\n1;Oslo;2,5\n2;Graz, AT;10,25\n",
        "sep=;\nid;city;unit_price\n1;Oslo;2.5\n2;Graz, AT;10.25\n",
        "id\tcity\tunit_price\n1\tOslo\t2.5\n2\tGraz, AT\t10.25\n",
        "id|city|unit_price|\n1|Oslo|2.5|\n2|Graz, AT|10.25|\n",
        "id, city, unit_price\n1, Oslo, 2.5\n2, \"Graz, AT\", 10.25\n",
        " id ,city ,unit price (€)\n 1 ,Oslo,  2.5\n2,\"Graz, AT\",10.25 \n",
        "Prices\nid,city,unit_price\n1,Oslo,2.5\n2,\"Graz, AT\",10.25\n",
        "Prices,,\n,,\nid,city,unit_price\n1,Oslo,2.5\n2,\"Graz, AT\",10.25\n",
        "Made,2026-01-31\nBy,export\n\nid,city,unit_price\n1,Oslo,2.5\n2,\"Graz, AT\",10.25\n"
      })
  void readsAsTheCleanFileDoes(String text) {
    assertThat(csv.infer(text)).hasToString(CLEAN);
    assertThat(csv.into(SHOP, text)).hasToString(CLEAN);
  }

  @Test
  void matchesAHeaderByNameInEachFile() {
    String first = "Unit Price,CÍTY,Id\n2.5,Oslo,1\n";
    assertThat(csv.into(SHOP, first, "id;unitPrice;city\n2;10.25;Graz, AT\n")).hasToString(CLEAN);
    assertThat(csv.into(SHOP, "city,id\nOslo,1\n").rows()).hasToString("[[1, Oslo, null]]");
  }

  @Test
  void makesDistinctColumnNames() {
    assertThat(csv.infer(",id,ID,id_2,2nd,Größe m²\na,b,c,d,e,f\n").schema().replace(" STRING", ""))
        .isEqualTo("column_1, id, ID_3, id_2, _2nd, Größe_m2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,Oslo/2,Graz/              | 1.csv, line 1: this row looks like data      | --no-header
          name/Oslo, NO/Graz, AT/     | 1.csv, line 2: this row has more fields      | --delimiter
          Who,,Cost/id,city,n/1,a,2/  | 1.csv, line 1: either this row or the next   | --skip-rows 0 or 1
          a,b;c/1,2;3/                | 1.csv, line 1: both ',' and ';'              | --delimiter
          a,b/1,x/2,y,z/3,w/          | 1.csv, line 3: expected 2 fields but found 3 | needs quotes
          a,b/1,x/2/3,w/              | 1.csv, line 3: expected 2 fields but found 1 | "2"
          a,b/1,x/2,"y/3,z/           | 1.csv, line 3: Unclosed quoted field         | --quote
          a,b/1,x/2,"y" z/            | 1.csv, line 3: Unexpected character          | written twice
          /                           | 1.csv is empty                               | no columns
          """)
  void explainsWhatItCannotRead(String lines, String start, String advice) {
    assertThatThrownBy(() -> csv.infer(lines.replace('/', '\n')))
        .hasMessageStartingWith(start)
        .hasMessageContaining(advice);
  }

  @Test
  void refusesAColumnThatTheTableLacks() {
    assertThatThrownBy(() -> csv.into(SHOP, "id,city,zip\n1,Oslo,2\n"))
        .hasMessageStartingWith("1.csv, line 1: the header's \"zip\" matches none");
    assertThatThrownBy(() -> csv.into(SHOP, "id,city,\n1,Oslo,\n2,Graz,x\n"))
        .hasMessage("1.csv, line 3, column 3: the table has no column for \"x\"");
  }

  @Test
  void takesTheUsersWordOnTheHeader() {
    csv.leadingRows = 2;
    assertThat(csv.infer("\"Sales\" by year\nland,2024\nNO,7\n"))
        .hasToString("land STRING, _2024 INT64 [[NO, 7]]");
    csv.matching = Matching.POSITION;
    csv.leadingRows = null;
    assertThat(csv.infer("a,1\nb,2\n"))
        .hasToString("column_1 STRING, column_2 INT64 [[a, 1], [b, 2]]");
    assertThat(csv.into(SHOP, "1|Oslo|2.5|\n2|Graz, AT|10.25|\n")).hasToString(CLEAN);
  }

  @Test
  void followsBigQueryWhereNoHeaderIsPromised() {
    csv.matching = Matching.EITHER;
    assertThat(csv.infer("a,b\nc,d\n").rows()).hasSize(2);
    assertThat(csv.infer("a,b\nc,1\n")).hasToString("a STRING, b INT64 [[c, 1]]");
    csv.autodetect = false;
    csv.leadingRows = 1;
    assertThat(csv.into(SHOP, "x,\"y\ny\",z\n1,Oslo,2.5\n,,\n").rows())
        .hasToString("[[1, Oslo, 2.5], [null, null, null]]");
    assertThat(csv.into(SHOP, "unit_price,city,id\n2,Oslo,1\n").rows())
        .hasToString("[[1, Oslo, 2.0]]");
  }

  @Test
  void tellsNullFromEmptyText() {
    assertThat(csv.infer("n,s\n1,\n\"\",y\n3,x\n4,\"\"\n").rows())
        .hasToString("[[1, null], [null, y], [3, x], [4, ]]");
    csv.nullMarker = "NA";
    assertThat(csv.infer("n,s\n1,NA\nNA,\"NA\"\n3,\n"))
        .hasToString("n INT64, s STRING [[1, null], [null, NA], [3, ]]");
  }

  @Test
  void honoursOtherQuotingRules() {
    csv.quote = CsvDialect.NO_QUOTE;
    assertThat(csv.infer("n,s\n1,\"a\n2,b\"\n").rows()).hasToString("[[1, \"a], [2, b\"]]");
    csv.quote = '\'';
    csv.quotedNewlines = false;
    assertThatThrownBy(() -> csv.infer("n,s\n1,'a\n2,b'\n"))
        .hasMessageContaining("line 2: a quoted field has a line break");
  }

  @Test
  void namesTheLineOfBytesThatAreNotUtf8() {
    csv.partBytes = 1 << 20;
    csv.createIfAbsent("a.csv", ("n,s\n" + "1,x\n".repeat(100_000) + "2,é\n").getBytes(ISO_8859_1));
    assertThatThrownBy(() -> csv.load(List.of()))
        .hasMessageStartingWith("a.csv, line 100002: this is not UTF-8")
        .hasMessageContaining("--encoding");
    CsvFixture wide = new CsvFixture();
    wide.createIfAbsent("b.csv", "n,s\n1,x\n".getBytes(UTF_16LE));
    assertThatThrownBy(() -> wide.load(List.of())).hasMessageContaining("--encoding");
  }

  @Test
  void keepsCharactersThatStraddleABuffer() {
    csv.partBytes = 1 << 20;
    String value = "é€😀".repeat(70_000);
    assertThat(csv.infer("n,s\n1," + value + "\n").rows()).containsExactly(List.of(1L, value));
  }

  @Test
  void cutsAnywhereWithoutChangingRowsOrLines() {
    List<Field> fields =
        List.of(Field.of("s", STRING), Field.of("n", INT64), Field.of("t", STRING));
    for (int seed = 0; seed < 90; seed++) {
      Random random = new Random(seed);
      String comma = seed % 3 == 0 ? ", " : ",";
      StringBuilder text = new StringBuilder(String.join(comma, "s", "n", "t") + "\n");
      List<List<Object>> rows = new ArrayList<>();
      for (long n = 0; n < 30; n++) {
        String first = randomText(random);
        String last = randomText(random);
        rows.add(List.of(first, n, last));
        text.append(String.join(comma, field(first), String.valueOf(n), field(last)))
            .append(List.of("\n", "\r\n", "\r", "\n\n").get(random.nextInt(4)));
      }
      csv.partBytes = random.nextInt(1, 200);
      assertThat(csv.into(fields, text.toString()).rows()).as("seed %d", seed).isEqualTo(rows);
      long badLine = text.toString().lines().count() + 1;
      assertThatThrownBy(() -> csv.into(fields, text + String.join(comma, "a", "bad", "c")))
          .hasMessage("1.csv, line " + badLine + ", column n: \"bad\" is not a valid INT64");
    }
  }

  private static String randomText(Random random) {
    List<String> pieces = List.of("\"", "\"\"", ",", "\n", "\r\n", "\r", "é", "x", "plain letters");
    StringBuilder text = new StringBuilder();
    for (int count = 1 + random.nextInt(4); count > 0; count--) {
      text.append(pieces.get(random.nextInt(pieces.size())));
    }
    return text.toString();
  }

  /// Quotes only where it must, so that some quotes lie within unquoted fields.
  private static String field(String value) {
    return value.matches("(?s)\".*|.*[,\r\n].*") ? '"' + value.replace("\"", "\"\"") + '"' : value;
  }
}
