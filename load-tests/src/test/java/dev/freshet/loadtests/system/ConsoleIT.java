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
  private static final String MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>&amp;";

  private static ExampleDashboard dashboard;
  private static Server server;
  private static ConsolePage console;

  @BeforeAll
  static void start(@TempDir Path store) throws Exception {
    dashboard = new ExampleDashboard();
    server = Server.demo(store, "--allow-origin", dashboard.origin());
    Flights.load(server.client());
    console = new ConsolePage();
  }

  @BeforeEach
  void open() {
    console.open(server.client().address().toString());
  }

  @AfterEach
  void thePageHadNoProblem() {
    assertThat(console.problems()).isEmpty();
  }

  @AfterAll
  static void stop() {
    console.close();
    server.close();
    dashboard.close();
  }

  @Test
  void showsAnEstimateBeforeHalfTheFlightsAndThenDuckDbsAnswer() throws Exception {
    console.holdAfter("\"estimates\"");
    console.run(Flights.BUSIEST_AIRPORTS);
    console.await("[role=status]", "Estimate");

    assertThat(console.rows().getFirst().get(1)).startsWith("≈");
    assertThat(Double.valueOf(console.find("progress").getAttribute("value"))).isLessThan(0.5);
    console.release();

    assertThat(console.awaitEnd()).isEqualTo("done");
    assertThat(console.text(AriaRole.STATUS)).startsWith("Exact");
    assertThat(console.rows())
        .isEqualTo(
            Flights.answer(Flights.BUSIEST_AIRPORTS).stream()
                .map(row -> row.stream().map(String::valueOf).toList())
                .toList());
  }

  @Test
  void theFirstExampleConvergesWithBoundsInTheGridAndTheChart() {
    console.holdAfter("\"low\"");
    example("Watch it converge");
    console.await("[role=gridcell]", "±");

    assertThat(console.find(".bars .bound").count()).isPositive();
    assertThat(console.named(AriaRole.BUTTON, "Download CSV").isDisabled()).isTrue();
    console.release();

    assertThat(console.awaitEnd()).isEqualTo("done");
    assertThat(console.rows()).hasSize(12).allMatch(row -> row.get(1).matches("\\d+"));
    assertThat(console.find(".bars .bound").count()).isZero();
  }

  @Test
  void theOtherExamplesPruneChartAndFollowTheDemosOrders() {
    example("Read one day");
    console.await(".forecast", "1 of 365 partitions");
    console.await(".stage", "364 pruned");

    console.press("New query");
    example("Chart a year");
    assertThat(console.awaitEnd()).isEqualTo("done");
    assertThat(console.find("polyline").count()).isEqualTo(3);

    console.press("New query");
    example("Follow live orders");
    assertThat(console.awaitEnd()).isEqualTo("live");
    List<List<String>> first = console.rows();
    eventually().pollInSameThread().until(() -> !console.rows().equals(first));
  }

  @Test
  void stopKeepsTheEstimateAndEndsTheQueryOnTheServer() {
    // Five billion rows: the first split brings an estimate long before the last would end.
    console.run(
        """
        SELECT device, COUNTIF(MOD(duration_ms + n, 7) = 0) AS matches
        FROM demo.events, UNNEST(GENERATE_ARRAY(1, 2000)) AS n GROUP BY device
        """);
    console.await("[role=status]", "Estimate");
    console.press("Stop");

    assertThat(console.awaitEnd()).isEqualTo("stopped");
    assertThat(console.text(AriaRole.STATUS)).contains("Stopped", "Not final");
    assertThat(console.rows().getFirst().get(1)).startsWith("≈");
    eventually().until(() -> server.client().metric("freshet_queries_running") == 0);
  }

  @Test
  void anErrorInASelectionIsNamedAndUnderlinedInPlace() {
    console.write("not SQL;\nSELECT origin, dellay FROM air.flights");
    console.type("Shift+Home", "Control+Enter");

    assertThat(console.awaitEnd()).isEqualTo("error");
    assertThat(console.text(AriaRole.ALERT)).contains("Unrecognized name: dellay", "[2:16]");
    assertThat(console.find(".cm-lintRange-error").textContent()).isEqualTo("dellay");
  }

  @Test
  void completesNamesAndSaysWhyAFilterCannotPrune() {
    console.await(".tree", "events");
    console.write("SELECT 1 FROM demo.events WHERE ");
    console.editor().pressSequentially("event_ti");
    console.await("[role=option]", "event_timeTIMESTAMP");
    console.type("Control+a");
    console.editor().pressSequentially("SELECT timestamp_tr");
    console.await("[role=option]", "TIMESTAMP_TRUNC(");

    console.run("SELECT COUNT(*) FROM demo.events WHERE EXTRACT(HOUR FROM event_time) = 3");
    console.press("Execution");
    console.await(".advice", "does not follow from the range of event_time");
  }

  @Test
  void aLiveQueryFollowsChangesAndOutlivesALostSocket() throws Exception {
    server.client().query("CREATE TABLE air.notes AS SELECT 1 AS n");
    console.named(AriaRole.SWITCH, "Live").check();
    console.run("SELECT SUM(n) FROM air.notes");
    assertThat(console.awaitEnd()).isEqualTo("live");
    server.client().query("INSERT air.notes VALUES (20)");
    console.await("[role=gridcell]", "21");

    console.unplug();
    console.await("[role=alert]", "The connection to the server is lost");
    console.await("[role=status]", "Out of date");
    server.client().query("INSERT air.notes VALUES (300)");
    assertThat(console.rows()).containsExactly(List.of("21"));

    console.plugIn();
    console.await("[role=gridcell]", "321");
    assertThat(console.find(".outage").count()).isZero();
    console.named(AriaRole.SWITCH, "Live").uncheck();
    console.await("[role=status]", "No longer live");
  }

  @Test
  void aDroppedFileBecomesATableOnceItsDatesAreSettled() {
    console.await(".tree", "events");
    console.drop("Café sales.csv", "\uFEFFDay;Town\r\n03/04/2025;Tromsø\r\n");
    console.press("Load");
    console.await("dialog [role=alert]", "03/04/2025");
    console.named(AriaRole.COMBOBOX, "Date order").selectOption("DMY");
    console.press("Load");

    console.await("h2", "uploads.cafe_sales");
    console.press("Preview");
    assertThat(console.rows()).containsExactly(List.of("2025-04-03", "Tromsø"));
    console.press("Jobs");
    console.await("tr", "Load into uploads.cafe_sales");
  }

  @Test
  void scrollsAndSortsAHundredThousandRowsAndDownloadsMore() throws Exception {
    console.run("SELECT n FROM UNNEST(GENERATE_ARRAY(1, 100000)) AS n ORDER BY n");
    assertThat(console.awaitEnd()).isEqualTo("done");
    console.find("[role=grid]").evaluate("grid => { grid.scrollTop = grid.scrollHeight / 2; }");
    console.await("[role=gridcell]", "50000");
    console.find("[role=grid]").press("Control+End");
    console.await("[role=gridcell]", "100000");
    assertThat(console.rows()).hasSizeLessThan(100);
    console.find("[role=columnheader] button").dblclick();
    console.await("[aria-sort=descending]", "n");
    assertThat(console.rows().getLast()).containsExactly("1");

    console.run("SELECT n FROM UNNEST(GENERATE_ARRAY(1, 150000)) AS n ORDER BY n");
    console.await("[role=status]", "Cut short");
    assertThat(console.download("Download CSV").lines()).hasSize(150_001).endsWith("150000");
  }

  @Test
  void markupInACellANameOrAnErrorStaysText() throws Exception {
    console.run("SELECT '%1$s' AS `%1$s`, 1 AS n".formatted(MARKUP));
    assertThat(console.awaitEnd()).isEqualTo("done");
    assertThat(console.rows()).containsExactly(List.of(MARKUP, "1"));
    console.press("Chart");
    console.await(".bar-label", MARKUP);
    console.await("[role=columnheader]", MARKUP);
    assertNoMarkup();

    console.run("SELECT ERROR('" + MARKUP + "')");
    console.await("[role=alert]", MARKUP);
    assertNoMarkup();

    console.run(
        "CREATE TABLE air.`a - b` (`<b>&'` INT64) OPTIONS (description = '%s')".formatted(MARKUP));
    console.press("a - b");
    console.await("main header", MARKUP);
    console.await("td", "<b>&'");
    assertNoMarkup();
    console.press("Query this");
    console.press("Run");
    assertThat(console.awaitEnd()).isEqualTo("done");

    console.press("Jobs");
    console.await("td", MARKUP);
    assertNoMarkup();
  }

  @Test
  void aSpreadsheetIsHandedNoFormula() throws Exception {
    console.run("SELECT '=1+1' AS `@a`, -9007199254740993 AS n, '' AS blank, NULL AS nothing");
    assertThat(console.awaitEnd()).isEqualTo("done");

    assertThat(console.download("Download CSV").lines())
        .containsExactly(
            "\uFEFF\"'@a\",\"n\",\"blank\",\"nothing\"", "\"'=1+1\",-9007199254740993,\"\",");
    console.find("[role=gridcell]").first().click();
    console.type("Shift+ArrowRight", "Control+c");
    assertThat(console.clipboard()).isEqualTo("'=1+1\t-9007199254740993");
  }

  @Test
  void tabsSurviveAReloadAndALinkOpensAQueryWithoutRunningIt() {
    console.write("SELECT @word");
    console.named(AriaRole.TEXTBOX, "Value of @word").fill("a&b");
    console.press("Save query");
    console.reload();
    console.await(".saved", "Query 1");
    console.press("Copy link");
    console.await(".toast", "Copied");

    console.open(console.clipboard());
    console.await(".forecast", "Reads no table");
    assertThat(console.result().count()).isZero();
    console.press("Run");
    assertThat(console.awaitEnd()).isEqualTo("done");
    assertThat(console.rows()).containsExactly(List.of("a&b"));
  }

  @Test
  void theExampleDashboardIsLiveOnAnotherOrigin() {
    console.open(dashboard.origin() + "/?server=" + server.client().address());
    console.await("#tiles", "shipped");
    String first = console.find("#changes").textContent();

    eventually()
        .pollInSameThread()
        .until(() -> !console.find("#changes").textContent().equals(first));
    assertThat(console.find("#changes tr").count()).isEqualTo(10);
  }

  private static void example(String name) {
    console.find(".examples:visible").getByText(name).click();
  }

  private static void assertNoMarkup() {
    assertThat(console.find("main img, main script, td b").count()).isZero();
  }
}
