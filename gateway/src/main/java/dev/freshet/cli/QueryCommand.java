package dev.freshet.cli;

import dev.freshet.cli.client.ApiClient;
import dev.freshet.cli.display.Format;
import dev.freshet.cli.display.Screen;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    sortOptions = false,
    description = "Run GoogleSQL. On a terminal the answer converges in place; Ctrl-C cancels.")
final class QueryCommand implements Callable<Integer> {
  private final Freshet freshet;

  @Parameters(
      arity = "0..1",
      paramLabel = "SQL",
      description = "Default: standard input, or a shell on a terminal.")
  @Nullable String sql;

  @Option(names = "--dataset", paramLabel = "NAME", description = "For tables named without one.")
  @Nullable String dataset;

  @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
  Format format = Format.TABLE;

  @Mixin ClientFlags flags = new ClientFlags();

  QueryCommand(Freshet freshet) {
    this.freshet = freshet;
  }

  @Override
  public Integer call() throws IOException {
    try (ApiClient client = flags.client()) {
      run(new QueryRunner(client, dataset, format, freshet.out, freshet.err));
    }
    return ExitCode.OK;
  }

  private void run(QueryRunner runner) throws IOException {
    if (sql == null && freshet.out.isTerminal() && Screen.hasKeyboard()) {
      new Shell(freshet, runner).run();
      return;
    }
    String text = sql == null ? Inputs.sql(freshet.in, "Standard input") : sql;
    if (text.isBlank()) {
      throw FreshetException.invalid("No SQL was given, as an argument or on standard input");
    }
    if (freshet.out.isTerminal()) {
      Signals.register("INT", Thread.currentThread()::interrupt);
    }
    runner.run(text);
  }
}
