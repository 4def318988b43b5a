package dev.freshet.cli;

import dev.freshet.cli.display.Status;
import dev.freshet.cli.display.TerminalText;
import dev.freshet.server.StoreOptions;
import dev.freshet.server.StoreTools;
import dev.freshet.storage.backup.Report;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The commands that work on a store itself, whether or not nodes serve it.
abstract class StoreCommand implements Callable<Integer> {
  private static final String PLACE = "DIR|s3://BUCKET/PREFIX";

  private final Freshet freshet;
  private final String done;

  @Option(names = "--store", paramLabel = PLACE, description = "Default: ${DEFAULT-VALUE}.")
  String store = "./freshet-data";

  @Mixin BucketFlags bucket = new BucketFlags();

  private StoreCommand(Freshet freshet, String done) {
    this.freshet = freshet;
    this.done = done;
  }

  abstract Report run();

  /// The store that `--store` names, and another place.
  final Report between(String other, BiFunction<StoreOptions, StoreOptions, Report> work) {
    StoreOptions own = bucket.store(store);
    StoreOptions second = bucket.store(other);
    if (own instanceof StoreOptions.Directory && second instanceof StoreOptions.Directory) {
      bucket.requireNoStore(List.of());
    }
    return work.apply(own, second);
  }

  @Override
  public final Integer call() {
    Report report = run();
    report.faults().forEach(fault -> freshet.err.println(TerminalText.line(fault)));
    freshet.out.println(
        "%s %s, reading %s of %s: %s"
            .formatted(
                report.faults().isEmpty() ? done : "Got through",
                Status.count(report.datasets(), "dataset"),
                Status.count(report.segments(), "segment"),
                Status.bytes(report.bytes()),
                Status.count(report.faults().size(), "fault")));
    return report.faults().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  @Command(
      name = "check",
      sortOptions = false,
      description = "Verify every file that a store or a backup needs.")
  static final class Check extends StoreCommand {
    Check(Freshet freshet) {
      super(freshet, "Checked");
    }

    @Override
    Report run() {
      return between(store, (own, _) -> StoreTools.check(own));
    }
  }

  @Command(
      name = "backup",
      sortOptions = false,
      description = "Copy a store as it is now, or bring its backup up to date.")
  static final class Backup extends StoreCommand {
    @Option(
        names = "--to",
        required = true,
        paramLabel = PLACE,
        description = "An empty place, or an earlier backup of this store.")
    String to = "";

    Backup(Freshet freshet) {
      super(freshet, "Backed up");
    }

    @Override
    Report run() {
      return between(to, StoreTools::backUp);
    }
  }

  @Command(name = "restore", sortOptions = false, description = "Make a new store from a backup.")
  static final class Restore extends StoreCommand {
    @Option(names = "--from", required = true, paramLabel = PLACE, description = "The backup.")
    String from = "";

    Restore(Freshet freshet) {
      super(freshet, "Restored");
    }

    @Override
    Report run() {
      return between(from, (own, backup) -> StoreTools.restore(backup, own));
    }
  }
}
