package dev.freshet.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.cli.client.AccessClient;
import dev.freshet.cli.client.ApiClient;
import dev.freshet.cli.display.TerminalText;
import dev.freshet.storage.error.FreshetException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "role", description = "Set and list users' roles, on a dataset or on all of them.")
final class RoleCommand {
  enum Level {
    NONE,
    READER,
    WRITER,
    ADMIN
  }

  /// One must be given, so that a forgotten flag does not open every dataset.
  static final class Scope {
    @Option(names = "--dataset", paramLabel = "NAME", description = "On this dataset.")
    @Nullable String dataset;

    @Option(names = "--all-datasets", description = "On the whole server, in every project.")
    boolean all;

    @Nullable String chosen() {
      if (all == (dataset != null)) {
        throw FreshetException.invalid("Give either --dataset NAME or --all-datasets");
      }
      return dataset;
    }
  }

  private final Freshet freshet;

  RoleCommand(Freshet freshet) {
    this.freshet = freshet;
  }

  @Command(description = "Give a user a role, in place of the one that they had there.")
  void set(
      @Parameters(paramLabel = "USER") String user,
      @Parameters(paramLabel = "none|reader|writer|admin") Level role,
      @Mixin Scope scope,
      @Mixin ClientFlags flags) {
    try (ApiClient api = flags.client()) {
      new AccessClient(api).setRole(user, role.name(), scope.chosen());
    }
  }

  @Command(description = "Print each user and role, with a tab between.")
  void list(@Mixin Scope scope, @Mixin ClientFlags flags) {
    try (ApiClient api = flags.client()) {
      for (JsonNode entry : new AccessClient(api).roles(scope.chosen())) {
        freshet.out.println(
            TerminalText.line(entry.path("user").asText()) + "\t" + entry.path("role").asText());
      }
    }
  }
}
