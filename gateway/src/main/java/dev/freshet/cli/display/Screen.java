package dev.freshet.cli.display;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.IntSupplier;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/// An output stream. On a terminal, its last lines can be drawn again in place.
public final class Screen {
  private static final int USUAL_WIDTH = 80;

  private final PrintWriter writer;
  private final IntSupplier width;
  private int drawnLines;

  /// Writes to a terminal with `width` columns, or to something else if that is 0.
  public Screen(PrintWriter writer, IntSupplier width) {
    this.writer = writer;
    this.width = width;
  }

  public static Screen ofOutput(PrintWriter writer) {
    return new Screen(writer, () -> widthOf(SystemStream.Output));
  }

  public static Screen ofErrors(PrintWriter writer) {
    return new Screen(writer, () -> widthOf(SystemStream.Error));
  }

  /// Whether standard input is a terminal.
  public static boolean hasKeyboard() {
    return Terminals.PROVIDER.isSystemStream(SystemStream.Input);
  }

  private static int widthOf(SystemStream stream) {
    if (!Terminals.PROVIDER.isSystemStream(stream)) {
      return 0;
    }
    int columns = Terminals.PROVIDER.systemStreamWidth(stream);
    return columns > 1 ? columns : USUAL_WIDTH;
  }

  public PrintWriter writer() {
    return writer;
  }

  public boolean isTerminal() {
    return width.getAsInt() > 0;
  }

  public void println(String text) {
    writer.print(text + "\n");
    writer.flush();
  }

  /// On a terminal, shows safe lines in place of those drawn last. They are cut so as not to wrap.
  public void redraw(List<String> lines) {
    int columns = width.getAsInt();
    if (columns == 0 || "dumb".equals(System.getenv("TERM"))) {
      return;
    }
    // Each line is overwritten rather than cleared first, which would flicker.
    StringBuilder frame = new StringBuilder(drawnLines == 0 ? "" : "\r\033[" + drawnLines + "A");
    lines.forEach(line -> frame.append(TerminalText.fit(line, columns - 1)).append("\033[K\n"));
    writer.print(frame.append("\033[J"));
    writer.flush();
    drawnLines = lines.size();
  }

  /// Removes the lines drawn last.
  public void erase() {
    if (drawnLines > 0) {
      redraw(List.of());
    }
  }

  /// Loaded on first use, which `serve` never makes.
  private static final class Terminals {
    static final TerminalProvider PROVIDER = load();

    private static TerminalProvider load() {
      try {
        return TerminalProvider.load("ffm");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
