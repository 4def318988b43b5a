package dev.freshet.loadtests.system;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.AriaRole;
import java.io.File;
import java.io.IOException;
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

  /// Lets a test stop time at a frame, or lose the connection, without racing the page. The sockets
  /// and their frames are real.
  private static final String SOCKET_CONTROLS =
      """
      window.wire = {holdAfter: null, held: null, unplugged: false, sockets: []};
      window.WebSocket = class extends WebSocket {
        constructor(url) {
          super(wire.unplugged ? url + "/unplugged" : url);
          wire.sockets.push(this);
        }
        set onmessage(listener) {
          super.onmessage = event => {
            if (wire.held) {
              wire.held.push(() => listener(event));
            } else {
              listener(event);
              wire.held = wire.holdAfter && event.data.includes(wire.holdAfter) ? [] : null;
            }
          };
        }
      };
      """;

  private static final String DROP_FILE =
      """
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
      }
      """;

  private final Playwright playwright;
  private final Browser browser;
  private final List<String> problems = new ArrayList<>();
  private Page page;

  ConsolePage() {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(new BrowserType.LaunchOptions().setExecutablePath(chromium()).setArgs(OFFLINE));
  }

  /// Opens an address as a first visit, with nothing stored.
  void open(String address) {
    if (page != null) {
      page.context().close();
    }
    page = browser.newPage();
    page.context().grantPermissions(List.of("clipboard-read", "clipboard-write"));
    page.addInitScript(SOCKET_CONTROLS);
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(problems::add);
    page.onDialog(
        dialog -> {
          problems.add("A dialog opened: " + dialog.message());
          dialog.dismiss();
        });
    page.navigate(address);
  }

  private static Path chromium() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, "chromium"))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError("No chromium on PATH; .ci/run installs it"));
  }

  void reload() {
    page.reload();
  }

  void write(String sql) {
    editor().fill(sql);
  }

  void run(String sql) {
    write(sql);
    press("Run");
  }

  Locator editor() {
    return named(AriaRole.TEXTBOX, "SQL");
  }

  void type(String... keys) {
    Stream.of(keys).forEach(page.keyboard()::press);
  }

  String clipboard() {
    return (String) page.evaluate("navigator.clipboard.readText()");
  }

  String download(String button) throws IOException {
    return Files.readString(page.waitForDownload(() -> press(button)).path());
  }

  void drop(String fileName, String text) {
    page.evaluate(DROP_FILE, List.of(fileName, text));
  }

  /// The page gets no frame after the first that has this text, until [#release].
  void holdAfter(String text) {
    page.evaluate("text => { wire.holdAfter = text; }", text);
  }

  void release() {
    page.evaluate(
        "() => { const {held} = wire; wire.held = wire.holdAfter = null; held.forEach(it => it());"
            + " }");
  }

  void unplug() {
    page.evaluate("() => { wire.unplugged = true; wire.sockets.forEach(it => it.close()); }");
  }

  void plugIn() {
    page.evaluate("() => { wire.unplugged = false; }");
  }

  void press(String button) {
    named(AriaRole.BUTTON, button).click();
  }

  /// Waits for the run's answer or its end, and tells which: done, live, stopped or error.
  String awaitEnd() {
    find("[data-state]:not([data-state=running], [data-state=partial]):visible").waitFor();
    return result().getAttribute("data-state");
  }

  /// Waits until an element in sight has this text.
  void await(String selector, String text) {
    find(selector + ":visible")
        .filter(new Locator.FilterOptions().setHasText(text))
        .first()
        .waitFor();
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

  /// The text of the rows that the grid has drawn, at one moment.
  @SuppressWarnings("unchecked")
  List<List<String>> rows() {
    return (List<List<String>>)
        find("[role=rowgroup]:visible")
            .evaluate(
                """
                body => [...body.children].map(
                  row => [...row.querySelectorAll("[role=gridcell]")].map(cell => cell.textContent))
                """);
  }

  /// Uncaught errors and dialogs.
  List<String> problems() {
    return problems;
  }

  Locator named(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  @Override
  public void close() {
    playwright.close();
  }
}
