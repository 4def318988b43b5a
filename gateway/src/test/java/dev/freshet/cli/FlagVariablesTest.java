package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class FlagVariablesTest {
  private final Freshet freshet = new Freshet(null, null, null);
  private final ServeCommand serve = new ServeCommand(freshet);
  private final ReplicateCommand replicate = new ReplicateCommand(freshet);

  private void parse(Map<String, String> environment, String... arguments) {
    CommandLine root = new CommandLine(freshet).addSubcommand(serve).addSubcommand(replicate);
    root.parseArgs(new FlagVariables(environment).addTo(root, arguments));
  }

  @Test
  void readsSwitchesListsAndSizes() {
    parse(
        Map.of(
            "FRESHET_EPHEMERAL", "1",
            "FRESHET_NO_UPKEEP", "false",
            "FRESHET_ALLOW_ORIGIN", "http://a.test, http://b.test",
            "FRESHET_JOIN", "a:1,b:2",
            "FRESHET_MEMORY", "1G",
            "FRESHET_PORT", "",
            "FRESHET_HELP", "true"),
        "serve");
    assertThat(serve.flags.ephemeral).isTrue();
    assertThat(serve.flags.noUpkeep).isFalse();
    assertThat(serve.flags.allowedOrigins).containsExactly("http://a.test", "http://b.test");
    assertThat(serve.flags.cluster.join).containsExactly("a:1", "b:2");
    assertThat(serve.flags.memory).isEqualTo(1L << 30);
    assertThat(serve.flags.port).isEqualTo(9050);
    assertThat(freshet.help).isFalse();
  }

  @Test
  void aFlagReplacesItsVariablesWholeList() {
    parse(Map.of("FRESHET_JOIN", "a:1,b:2"), "serve", "--join", "c:3");
    assertThat(serve.flags.cluster.join).containsExactly("c:3");
  }

  @Test
  void givesRequiredFlagsAndKeepsAnExpressionsCommas() {
    parse(
        Map.of("FRESHET_INTO", "d", "FRESHET_PARTITION_BY", "a=DATE_TRUNC(DATE(t), MONTH),b=day"),
        "replicate",
        "folder");
    assertThat(replicate.dataset).isEqualTo("d");
    assertThat(replicate.partitionBy)
        .isEqualTo(Map.of("a", "DATE_TRUNC(DATE(t), MONTH)", "b", "day"));
  }
}
