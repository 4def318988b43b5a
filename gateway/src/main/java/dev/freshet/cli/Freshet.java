package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.cli.display.Screen;
import dev.freshet.cli.display.TerminalText;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/// The entry point, and the streams that every command uses.
@Command(
    name = "freshet",
    footer = {
      "",
      "Each flag is also a variable: --spill-dir is FRESHET_SPILL_DIR.",
      "After installing Freshet or another JDK, `freshet prepare` makes starts faster."
    },
    description = "A self-hosted, BigQuery-compatible warehouse whose answers stream.")
public final class Freshet {
  /// What a shell reports for a command that Ctrl-C ended.
  private static final int INTERRUPTED = 130;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  final InputStream in;
  final Screen out;
  final Screen err;

  Freshet(InputStream in, Screen out, Screen err) {
    this.in = in;
    this.out = out;
    this.err = err;
  }

  public static void main(String[] arguments) {
    Screen out = Screen.ofOutput(writer(FileDescriptor.out));
    Screen err = Screen.ofErrors(writer(FileDescriptor.err));
    System.exit(new Freshet(System.in, out, err).run(System.getenv(), arguments));
  }

  /// Unlike a writer over `System.out`, this one can tell that its pipe has closed.
  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), false, UTF_8);
  }

  /// Runs a command, and gives its exit status.
  int run(Map<String, String> environment, String... arguments) {
    try {
      CommandLine root = new CommandLine(this);
      root.getCommandSpec().version("Freshet " + version());
      commandsFor(arguments).forEach(root::addSubcommand);
      FlagVariables variables = new FlagVariables(environment);
      return root.setOut(out.writer())
          .setErr(err.writer())
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setParameterExceptionHandler((mistake, _) -> reportUsage(mistake, variables))
          .setExecutionExceptionHandler((failure, _, _) -> report(failure))
          .execute(variables.addTo(root, arguments));
    } finally {
      out.writer().flush();
      err.writer().flush();
    }
  }

  /// Reading a command's flags is much of a client's time, so one that is named comes alone.
  private List<Object> commandsFor(String... arguments) {
    List<Object> all =
        List.of(
            new DemoCommand(this),
            new ServeCommand(this),
            new QueryCommand(this),
            new LoadCommand(this),
            new ReplicateCommand(this),
            new TokenCommand(this),
            new RoleCommand(this),
            new StoreCommand.Check(this),
            new StoreCommand.Backup(this),
            new StoreCommand.Restore(this));
    String first = arguments.length == 0 ? "" : arguments[0];
    return all.stream()
        .filter(command -> command.getClass().getAnnotation(Command.class).name().equals(first))
        .findAny()
        .map(List::of)
        .orElse(all);
  }

  private static String version() {
    return requireNonNullElse(Freshet.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  private int reportUsage(ParameterException mistake, FlagVariables variables) {
    CommandLine command = mistake.getCommandLine();
    err.println(TerminalText.lines(String.valueOf(mistake.getMessage())));
    String variable = variables.sourceOf(mistake.getArgSpec());
    if (variable != null) {
      err.println("That value is from the variable " + variable + ".");
    }
    UnmatchedArgumentException.printSuggestions(mistake, err.writer());
    if (command.getSubcommands().isEmpty()) {
      err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    } else {
      command.usage(err.writer());
    }
    return ExitCode.USAGE;
  }

  /// Tells the user of a failure, and gives the exit status for it.
  int report(Throwable thrown) {
    FreshetException failure = FreshetException.from(thrown);
    out.erase();
    err.erase();
    err.println("Error: " + TerminalText.lines(failure.getMessage()));
    if (failure.reason() == Reason.INTERNAL_ERROR && failure.getCause() != null) {
      failure.getCause().printStackTrace(err.writer());
    }
    return failure.reason() == Reason.STOPPED ? INTERRUPTED : ExitCode.SOFTWARE;
  }
}
