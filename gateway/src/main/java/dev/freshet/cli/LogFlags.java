package dev.freshet.cli;

import dev.freshet.storage.log.LogFormat;
import dev.freshet.storage.log.LogSetup;
import picocli.CommandLine.Option;

/// The flags of the commands that run for long and keep a log.
final class LogFlags {
  @Option(names = "--log-format", paramLabel = "text|json", description = "Default: text.")
  LogFormat format = LogFormat.TEXT;

  @Option(
      names = "--log-level",
      paramLabel = "error|warn|info|debug",
      description = "Default: info. debug logs every job.")
  LogSetup.Detail detail = LogSetup.Detail.INFO;

  void apply() {
    LogSetup.choose(format, detail);
  }
}
