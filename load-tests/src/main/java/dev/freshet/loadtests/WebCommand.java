package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Workload;
import dev.freshet.loadtests.web.WebAnalytics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "web", description = "Times web analytics beside DuckDB, and compares the answers.")
final class WebCommand extends BenchmarkCommand {
  @Option(names = "--rows", description = "The size of the table.")
  int rows = 20_000_000;

  WebCommand() {
    // A pass takes over a minute, but short queries need more rounds than that allows.
    warmups = 1;
    warmUpMillis = 500;
    runs = 3;
  }

  @Override
  Workload workload() {
    return new WebAnalytics(rows);
  }
}
