package dev.freshet.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.window.WindowFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Holds the tables in `docs/functions.md` to the declarations. `-Dregenerate` rewrites them.
class FunctionsPageTest {
  private static final Path PAGE = Path.of("../docs/functions.md");
  private static final String MARK =
      "<!-- FunctionsPageTest generates the rest of this page: run it with -Dregenerate. -->\n";

  @Test
  void thePageIsCurrent() throws IOException {
    List<Chapter> chapters = new ArrayList<>(ScalarFunctions.chapters());
    chapters.add(AggregateFunctions.chapter());
    chapters.add(WindowFunction.chapter());
    String page = Files.readString(PAGE);
    String current =
        page.substring(0, page.indexOf(MARK))
            + MARK
            + chapters.stream().map(FunctionsPageTest::table).collect(Collectors.joining());
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(PAGE, current);
    }
    assertThat(PAGE).as("run this test with -Dregenerate").hasContent(current);
  }

  private static String table(Chapter chapter) {
    return "\n## "
        + chapter.title()
        + "\n\n| Call | Types | Meaning | Example |\n|---|---|---|---|\n"
        + chapter.entries().stream().map(FunctionsPageTest::row).collect(Collectors.joining());
  }

  private static String row(Chapter.Entry entry) {
    List<String> cells =
        List.of(
            code(entry.usage()),
            entry.signatures().stream().map(s -> code(s)).collect(Collectors.joining("<br>")),
            entry.summary(),
            code(entry.example()) + " is " + code(entry.result()));
    return cells.stream()
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private static String code(String text) {
    return "`" + text + "`";
  }
}
