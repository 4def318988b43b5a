package dev.freshet.loadtests;

import dev.freshet.loadtests.changes.Crashes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "crashes",
    description =
        "Kills servers during ingest, compaction and re-partitioning, and checks the rows.")
final class CrashesCommand implements Callable<Integer> {
  @Option(names = "--kills", description = "Times that a lone server is killed.")
  int kills = 100;

  @Option(
      names = "--owner-faults",
      description = "Times that a cluster's owner is killed or frozen.")
  int ownerFaults = 4;

  @Option(names = "--seed", description = "Decides the changes, the statements and the moments.")
  long seed = 1;

  @Override
  public Integer call() throws Exception {
    var crashes = new Crashes(seed, System.out);
    Path folder = Files.createTempDirectory("freshet-crashes-");
    try {
      boolean passed =
          (kills == 0 || crashes.killServer(folder.resolve("alone"), kills).isEmpty())
              && (ownerFaults == 0
                  || crashes.loseOwner(folder.resolve("cluster"), ownerFaults).isEmpty());
      return passed ? 0 : 1;
    } finally {
      Target.delete(folder);
    }
  }
}
