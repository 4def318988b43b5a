package dev.freshet.cli.display;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DisplayTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Column TEXT = new Column("s", "STRING", List.of());
  private static final Column NUMBER = new Column("n", "FLOAT64", List.of());

  private static String print(Format format, int width, List<Column> columns, String rows)
      throws IOException {
    StringWriter text = new StringWriter();
    ResultWriter writer = format.open(columns, new Screen(new PrintWriter(text), () -> width));
    JSON.readTree(rows).forEach(writer::write);
    writer.finish();
    return text.toString();
  }

  @Test
  void alignsByTheWidthOnScreen() throws IOException {
    assertThat(print(Format.TABLE, 0, List.of(TEXT, NUMBER), "[[\"東京\",1.25e7],[\"a\",null]]"))
        .isEqualTo("s            n\n────  ────────\n東京  12500000\na         NULL\n");
  }

  @Test
  void printsEveryRowOfALongTable() throws IOException {
    List<List<String>> rows = IntStream.range(0, 2500).mapToObj(i -> List.of("r" + i)).toList();
    assertThat(print(Format.TABLE, 0, List.of(TEXT), JSON.writeValueAsString(rows)).lines().skip(2))
        .isEqualTo(rows.stream().map(List::getFirst).toList());
  }

  @Test
  void keepsControlCharactersFromATerminal() throws IOException {
    String value = "\033[2J\u009b\u007f\u202e\r";
    String rows = JSON.writeValueAsString(List.of(List.of(value)));
    List<Column> columns = List.of(new Column("a\033", "STRING", List.of()));
    for (Format format : Format.values()) {
      assertThat(print(format, 80, columns, rows))
          .containsIgnoringCase("\\u001b[2J\\u009b\\u007f\\u202e\\r")
          .doesNotContain("\033");
    }
    JsonNode parsed = JSON.readTree(print(Format.JSON, 80, columns, rows));
    assertThat(parsed.get(0).get("a\033").asText()).isEqualTo(value);
    assertThat(print(Format.CSV, 0, columns, rows)).contains(value);
  }

  @Test
  void givesASpreadsheetNoFormula() throws IOException {
    String rows =
        """
        [["=1+1",-1.5],["@x",null],["-2+3",0],[" +A1",0],["-2.5",0],["",0],[null,0],["a,\\"",0]]
        """;
    assertThat(print(Format.CSV, 0, List.of(new Column("=s", "STRING", List.of()), NUMBER), rows))
        .isEqualTo("'=s,n\n'=1+1,-1.5\n'@x,\n'-2+3,0\n' +A1,0\n-2.5,0\n\"\",0\n,0\n\"a,\"\"\",0\n");
  }

  @Test
  void namesTheFieldsOfStructsInJson() throws IOException {
    Column structs = new Column("s", "ARRAY<STRUCT<s STRING, n FLOAT64>>", List.of(TEXT, NUMBER));
    assertThat(print(Format.JSON, 0, List.of(structs, TEXT), "[[[[\"a\",1.5]],\"b\"]]"))
        .isEqualTo("[\n{\"s\":[{\"s\":\"a\",\"n\":1.5}],\"s_2\":\"b\"}\n]\n");
    assertThat(print(Format.JSON, 0, List.of(TEXT), "[]")).isEqualTo("[]\n");
  }
}
