package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Workload;
import dev.freshet.loadtests.tpch.Tpch;
import java.math.BigDecimal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "tpch", description = "Times TPC-H beside DuckDB, and compares the answers.")
final class TpchCommand extends BenchmarkCommand {
  @Option(names = "--scale", description = "The scale factor.")
  BigDecimal scale = BigDecimal.ONE;

  @Override
  Workload workload() {
    return new Tpch(scale);
  }
}
