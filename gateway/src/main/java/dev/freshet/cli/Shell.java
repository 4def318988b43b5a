package dev.freshet.cli;

import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/// Reads statements from a terminal, with editing and history, and runs each.
record Shell(Freshet freshet, QueryRunner runner) {
  private static final Pattern EXIT = Pattern.compile("(?i)\\s*(exit|quit|\\\\q)\\s*;?\\s*");

  /// Comments, then quoted text. Only what may span lines can be left open; an open quote of
  /// another kind is a mistake, for the server to explain.
  private static final Pattern OPAQUE =
      Pattern.compile(
          """
          (?<comment> (?:--|\\#) [^\\n]*+ | /\\* .*? \\*/ ) | /\\* .*
          | (?<triple> '{3} | "{3} ) (?: \\\\. | (?!\\k<triple>) . )*+ \\k<triple>?
          | (?<quote> ['"`] ) (?: \\\\. | (?!\\k<quote>) [^\\n] )*+ \\k<quote>
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  void run() throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
      Thread self = Thread.currentThread();
      terminal.handle(Terminal.Signal.INT, _ -> self.interrupt());
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(Shell::parse)
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "      -> ")
              .build();
      freshet.out.println("End a statement with a semicolon. Ctrl-C cancels, and Ctrl-D leaves.");
      for (String sql = read(reader); !EXIT.matcher(sql).matches(); sql = read(reader)) {
        execute(sql);
      }
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("freshet> ");
    } catch (UserInterruptException _) {
      return "";
    } catch (EndOfFileException _) {
      return "exit";
    }
  }

  private void execute(String sql) {
    try {
      if (!code(sql).isEmpty()) {
        runner.run(sql);
      }
    } catch (FreshetException failure) {
      freshet.report(failure);
    } finally {
      var _ = Thread.interrupted();
    }
  }

  private static ParsedLine parse(String text, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isComplete(text)) {
      throw new EOFError(-1, -1, "The statement has no semicolon yet");
    }
    return new DefaultParser().parse(text, cursor, ParseContext.COMPLETE);
  }

  /// Whether Enter should run this text, rather than add a line to it.
  static boolean isComplete(String text) {
    String code = code(text);
    return code.isEmpty() || code.endsWith(";") || EXIT.matcher(text).matches();
  }

  private static String code(String text) {
    return OPAQUE.matcher(text).replaceAll(m -> m.group("comment") == null ? "x" : " ").strip();
  }
}
