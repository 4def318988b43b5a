package dev.freshet.storage.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.blob.Blob;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// Files long enough to be skimmed in blocks, against the rows that they were made from.
class CsvCutterTest {
  /// In UTF-8, the last three end in a quote, a comma and a line feed with the top bit set.
  private static final List<String> PIECES =
      List.of("\"", ",", "\n", "\r\n", "\r", "#", "-", "plain letters", "¢", "¬", "Ê");

  private record Start(long offset, long line) {}

  @Test
  void cutsAtTheFirstRowAfterEachPartsBytes() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      int partBytes = random.nextInt(300, 3000);
      StringBuilder text = new StringBuilder();
      List<Start> expected = new ArrayList<>(List.of(new Start(0, 1)));
      long offset = 0;
      long line = 1;
      while (offset < 20_000) {
        if (offset - expected.getLast().offset() >= partBytes) {
          expected.add(new Start(offset, line));
        }
        String row =
            field(random) + "," + field(random) + List.of("\n", "\r\n", "\r").get(seed % 3);
        text.append(row);
        offset += row.getBytes(UTF_8).length;
        line += row.lines().count();
      }
      assertThat(starts(text.toString(), '"', partBytes)).as("seed %d", seed).isEqualTo(expected);
    }
  }

  @Test
  void takesNoByteForAQuoteWhereThereIsNone() {
    String text = "\0,\n" + "\",\n".repeat(999);
    assertThat(starts(text, CsvDialect.NO_QUOTE, 1500))
        .containsExactly(new Start(0, 1), new Start(1500, 501));
  }

  private static String field(Random random) {
    if (random.nextInt(30) == 0) {
      return "12\"";
    }
    StringBuilder value = new StringBuilder();
    for (int count = random.nextInt(6); count > 0; count--) {
      value.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return '"' + value.toString().replace("\"", "\"\"") + '"';
  }

  private static List<Start> starts(String text, char quote, long partBytes) {
    CsvFixture store = new CsvFixture();
    store.createIfAbsent("1.csv", text.getBytes(UTF_8));
    Blob blob = store.open("1.csv");
    var dialect = new CsvDialect(',', quote, false, List.of(), true, false, Slack.NONE);
    var whole = new CsvPart(new CsvFile("1.csv", "1.csv", dialect, List.of()), 0, blob.size(), 1);
    return CsvCutter.cut(blob, whole, partBytes).stream()
        .map(part -> new Start(part.start(), part.firstLine()))
        .toList();
  }
}
