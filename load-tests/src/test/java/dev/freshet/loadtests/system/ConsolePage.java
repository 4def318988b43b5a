package dev.freshet.loadtests.system;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.AriaRole;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The console in the machine's own Chromium, driven by roles and names as a user would.
final class ConsolePage implements AutoCloseable {
  private static final double PATIENCE_MILLIS = 120_000;
  private static final List<String> OFFLINE =
      List.of(
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--disable-quic",
          "--no-first-run",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");

  /// Notes each partial as it is drawn, since a test that looked from outside could miss it.
  private static final String RECORD_PARTIALS =
      """
      result => {
        window.partials = [];
        new MutationObserver(() => {
          if (result.dataset.source === "partial") {
            window.partials.push([...result.querySelectorAll("[role=rowgroup] [role=row]")].map(
              row => [...row.querySelectorAll("[role=cell]")].map(cell => cell.textContent)));
            window.progress ??= result.querySelector("progress").value;
          }
        }).observe(result, {subtree: true, childList: true, attributes: true, characterData: true});
      }
      """;

  private final Playwright playwright;
  private final Page page;
  private final List<String> problems = new ArrayList<>();

  ConsolePage() {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    Browser browser =
        playwright
            .chromium()
            .launch(new BrowserType.LaunchOptions().setExecutablePath(chromium()).setArgs(OFFLINE));
    page = browser.newPage();
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(problems::add);
    page.onDialog(
        dialog -> {
          problems.add("A dialog opened: " + dialog.message());
          dialog.dismiss();
        });
  }

  private static Path chromium() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, "chromium"))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError("No chromium on PATH; .ci/run installs it"));
  }

  void open(URI server) {
    page.navigate(server.toString());
    result().evaluate(RECORD_PARTIALS);
  }

  void run(String sql) {
    named(AriaRole.TEXTBOX, "SQL").fill(sql);
    press("Run");
  }

  void press(String button) {
    named(AriaRole.BUTTON, button).click();
  }

  /// Waits for the run to end, and tells how: done, stopped or error.
  String awaitEnd() {
    page.locator("[data-state=done], [data-state=stopped], [data-state=error]").waitFor();
    return result().getAttribute("data-state");
  }

  Locator result() {
    return named(AriaRole.REGION, "Result");
  }

  Locator find(String selector) {
    return page.locator(selector);
  }

  String text(AriaRole role) {
    return result().getByRole(role).textContent();
  }

  /// The text of the rows that the grid has drawn.
  List<List<String>> rows() {
    return result().getByRole(AriaRole.ROWGROUP).getByRole(AriaRole.ROW).all().stream()
        .map(row -> row.getByRole(AriaRole.CELL).allTextContents())
        .toList();
  }

  /// The rows of every partial drawn since the page opened.
  @SuppressWarnings("unchecked")
  List<List<List<String>>> partials() {
    return (List<List<List<String>>>) page.evaluate("window.partials");
  }

  /// What the progress bar showed beside the first partial.
  double progressAtFirstPartial() {
    return ((Number) page.evaluate("window.progress")).doubleValue();
  }

  /// Uncaught errors and dialogs.
  List<String> problems() {
    return problems;
  }

  private Locator named(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  @Override
  public void close() {
    playwright.close();
  }
}
