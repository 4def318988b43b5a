package dev.freshet.loadtests;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/// The entry point of `load-tests/run`.
@Command(
    name = "load-tests/run",
    description = "Measures and checks Freshet against DuckDB.",
    showDefaultValues = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      TpchCommand.class,
      WebCommand.class,
      FlightsCommand.class,
      GatewayCommand.class,
      WindowsCommand.class,
      LoadCommand.class,
      FuzzCommand.class,
      ChaosCommand.class,
      ChangesCommand.class,
      CrashesCommand.class,
      ScalingCommand.class,
      StartupCommand.class,
      BoundsCommand.class,
      PartialsCommand.class,
      LiveCommand.class,
      ReplicationCommand.class,
      ReplicationKillsCommand.class,
      LimitsCommand.class,
      SoakCommand.class,
      MemoryCommand.class
    })
public final class LoadTests {
  @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this.")
  boolean help;

  private LoadTests() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new LoadTests()).execute(arguments));
  }
}
