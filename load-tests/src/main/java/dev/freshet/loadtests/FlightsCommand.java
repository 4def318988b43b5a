package dev.freshet.loadtests;

import dev.freshet.loadtests.benchmark.Workload;
import dev.freshet.loadtests.flights.AirTraffic;
import picocli.CommandLine.Command;

@Command(
    name = "flights",
    description = "Times queries of real flights beside DuckDB, and compares the answers.")
final class FlightsCommand extends BenchmarkCommand {
  @Override
  Workload workload() {
    return new AirTraffic(data.resolve("flights-3m.parquet"));
  }
}
