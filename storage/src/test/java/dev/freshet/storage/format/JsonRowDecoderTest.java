package dev.freshet.storage.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.Batch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRowDecoderTest {
  private static final JsonFactory JSON = new JsonFactory();
  private static final List<Field> ORDER =
      List.of(
          new Field("id", ScalarType.INT64, true, 0, 0, List.of(), null),
          new Field("code", ScalarType.STRING, false, 3, 0, List.of(), null),
          Field.of(
              "lines",
              new ArrayType(
                  new StructType(
                      List.of(
                          new StructType.Field("n", ScalarType.INT64),
                          new StructType.Field("tags", new ArrayType(ScalarType.STRING)))))));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT64     | "9007199254740993"            | 9007199254740993
          INT64     | 1e3                           | 1000
          FLOAT64   | "-inf"                        | -Infinity
          NUMERIC   | 12345678901234567890.123456789| 12345678901234567890.123456789
          STRING    | 1.50                          | 1.50
          STRING    | "\\ud83d\\ude00"              | 😀
          BOOL      | 1                             | true
          BYTES     | "AP8="                        | 00ff
          TIMESTAMP | 1700000000.25                 | 2023-11-14T22:13:20.250Z
          TIMESTAMP | "2026-01-31 10:00:00 UTC"     | 2026-01-31T10:00:00Z
          """)
  void readsScalars(ScalarType type, String json, String expected) throws IOException {
    JsonRowDecoder decoder = decoder(List.of(Field.of("v", type)));
    assertThat(read(decoder, "{\"v\":" + json + "}")).isNull();
    assertThat(rows(decoder.take().batch())).containsExactly("[" + expected + "]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [1]                                     | a row must be a JSON object
          {"code":"a"}                            | field id: this required field is missing
          {"id":null}                             | field id: this required field cannot be null
          {"id":1.5}                              | field id: "1.5" is not a valid INT64
          {"id":1,"ID":2}                         | field id: the object has this key twice
          {"id":1,"code":"four"}                  | has length 4
          {"id":1,"code":"\\ud83d"}               | half of a surrogate pair
          {"id":1,"lines":{"n":1}}                | field lines: a repeated field takes a JSON array
          {"id":1,"lines":[{"n":1,"x":[2]}]}      | field lines.x: no such field
          {"id":1,"lines":[{"tags":["a",null]}]}  | field lines.tags: an array cannot have a null
          """)
  void leavesOutABadRow(String json, String problem) throws IOException {
    JsonRowDecoder decoder = decoder(ORDER);
    assertThat(read(decoder, json)).asString().contains(problem);
    read(decoder, "{\"Lines\":[{\"tags\":[\"x\"]},{\"n\":2}],\"id\":7}");
    assertThat(rows(decoder.take().batch())).containsExactly("[7, null, [[null, [x]], [2, []]]]");
  }

  @Test
  void survivesARowCutAnywhere() throws IOException {
    String row = "{\"id\":7,\"lines\":[{\"n\":2,\"tags\":[\"x\",\"y\"]}],\"code\":\"ab\"}";
    JsonRowDecoder decoder = decoder(ORDER);
    for (int length = 1; length < row.length(); length++) {
      String cut = row.substring(0, length);
      assertThatThrownBy(() -> read(decoder, cut)).isInstanceOf(IOException.class);
      read(decoder, row);
    }
    assertThat(rows(decoder.take().batch()))
        .hasSize(row.length() - 1)
        .containsOnly("[7, ab, [[2, [x, y]]]]");
  }

  @Test
  void tellsMissingFromNull() throws IOException {
    JsonRowDecoder decoder = decoder(ORDER);
    read(decoder, "{\"id\":0}");
    decoder.dropLast();
    read(decoder, "{\"id\":1,\"code\":null,\"lines\":null}");
    read(decoder, "{\"id\":2}");
    assertThat(decoder.take().missing()).hasToString("[{}, {1}, {1}]");
  }

  private static JsonRowDecoder decoder(List<Field> fields) {
    return new JsonRowDecoder(
        fields, new JsonRowDecoder.Options(false, false, ZoneOffset.UTC, _ -> false));
  }

  private static JsonRowDecoder.Problem read(JsonRowDecoder decoder, String json)
      throws IOException {
    try (JsonParser parser = JSON.createParser(json.getBytes(StandardCharsets.UTF_8))) {
      parser.nextToken();
      return decoder.read(parser);
    }
  }

  private static List<String> rows(Batch batch) {
    return IntStream.range(0, batch.size()).mapToObj(row -> batch.row(row).toString()).toList();
  }
}
