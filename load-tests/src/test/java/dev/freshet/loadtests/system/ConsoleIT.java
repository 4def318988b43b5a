package dev.freshet.loadtests.system;

import static dev.freshet.loadtests.system.Expect.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import dev.freshet.loadtests.process.Server;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The console of `freshet demo` in Chromium, with the flights loaded beside the demo's data.
class ConsoleIT {
  private static Server server;
  private static ConsolePage console;

  @BeforeAll
  static void start(@TempDir Path store) throws Exception {
    server = Server.demo(store);
    Flights.load(server.client());
    console = new ConsolePage();
  }

  @BeforeEach
  void open() {
    console.open(server.client().address());
  }

  @AfterEach
  void thePageHadNoProblem() {
    assertThat(console.problems()).isEmpty();
  }

  @AfterAll
  static void stop() {
    console.close();
    server.close();
  }

  @Test
  void showsAPartialBeforeHalfTheFlightsAndThenDuckDbsAnswer() throws Exception {
    console.run(Flights.BUSIEST_AIRPORTS);

    assertThat(console.awaitEnd()).isEqualTo("done");
    assertThat(console.text(AriaRole.STATUS)).startsWith("Exact");
    List<List<String>> exact =
        Flights.answer(Flights.BUSIEST_AIRPORTS).stream()
            .map(row -> row.stream().map(String::valueOf).toList())
            .toList();
    assertThat(console.rows()).isEqualTo(exact);
    assertThat(console.partials()).isNotEmpty();
    assertThat(console.progressAtFirstPartial()).isLessThan(0.5);
    assertThat(mostFlights(console.partials().getFirst()))
        .isPositive()
        .isLessThan(mostFlights(exact));
  }

  @Test
  void stopEndsTheQueryOnTheServer() {
    console.run(Flights.ENDLESS);
    eventually().until(() -> server.client().metric(Expect.CHARGED_BYTES) > 0);

    console.press("Stop");

    assertThat(console.awaitEnd()).isEqualTo("stopped");
    Expect.idle(server.client());
  }

  @Test
  void anErrorIsNamedAndUnderlined() {
    console.run("SELECT origin,\n  dellay\nFROM air.flights");

    assertThat(console.awaitEnd()).isEqualTo("error");
    assertThat(console.text(AriaRole.ALERT)).contains("Unrecognized name: dellay", "[2:3]");
    assertThat(console.find(".cm-lintRange-error").textContent()).isEqualTo("dellay");
  }

  @Test
  void markupInACellOrAnErrorStaysText() {
    String markup = "<img src=x onerror=alert(1)><script>alert(2)</script>&amp;";

    console.run("SELECT '" + markup + "' AS cell");
    assertThat(console.awaitEnd()).isEqualTo("done");
    assertThat(console.rows()).containsExactly(List.of(markup));
    assertThat(console.result().locator("img, script").count()).isZero();

    open();
    console.run("SELECT ERROR('" + markup + "')");
    assertThat(console.awaitEnd()).isEqualTo("error");
    assertThat(console.text(AriaRole.ALERT)).contains(markup);
    assertThat(console.result().locator("img, script").count()).isZero();
  }

  @Test
  void everyExampleHasRowsOnTheDemosData() {
    console.find(".examples").waitFor();
    int examples = console.find(".examples button").count();
    assertThat(examples).isPositive();

    for (int example = 0; example < examples; example++) {
      open();
      console.find(".examples button").nth(example).click();
      assertThat(console.awaitEnd()).as(console.result().textContent()).isEqualTo("done");
      assertThat(console.rows()).hasSizeGreaterThan(1);
    }
  }

  private static long mostFlights(List<List<String>> rows) {
    return Long.parseLong(rows.getFirst().get(1));
  }
}
