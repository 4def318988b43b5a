package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Workload;
import dev.freshet.loadtests.window.Windows;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "windows",
    description = "Times window functions beside DuckDB, and compares the answers.")
final class WindowsCommand extends BenchmarkCommand {
  @Option(names = "--rows", description = "The size of the table.")
  int rows = 10_000_000;

  @Override
  Workload workload() {
    return new Windows(rows);
  }
}
