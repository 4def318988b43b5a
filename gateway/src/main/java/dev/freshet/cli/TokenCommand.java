package dev.freshet.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.cli.client.AccessClient;
import dev.freshet.cli.client.ApiClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", description = "Make, list and revoke tokens. It takes an admin's.")
final class TokenCommand {
  private final Freshet freshet;

  TokenCommand(Freshet freshet) {
    this.freshet = freshet;
  }

  @Command(description = "Make a token for a user, and print it. It cannot be shown again.")
  void create(
      @Parameters(paramLabel = "USER", description = "Usually an email address.") String user,
      @Option(names = "--days", paramLabel = "N", description = "Default: it never expires.")
          @Nullable Integer days,
      @Mixin ClientFlags flags) {
    try (ApiClient api = flags.client()) {
      freshet.out.println(new AccessClient(api).createToken(user, days).path("token").asText());
    }
  }

  @Command(description = "Print each token's id, user, creation and expiry, between tabs.")
  void list(@Mixin ClientFlags flags) {
    try (ApiClient api = flags.client()) {
      for (JsonNode token : new AccessClient(api).tokens()) {
        freshet.out.println(
            String.join(
                "\t",
                token.path("id").asText(),
                token.path("user").asText(),
                token.path("created").asText(),
                token.path("expires").asText("never")));
      }
    }
  }

  @Command(description = "Revoke a token, on every node.")
  void revoke(
      @Parameters(paramLabel = "ID", description = "As `list` prints it.") String id,
      @Mixin ClientFlags flags) {
    try (ApiClient api = flags.client()) {
      new AccessClient(api).revoke(id);
    }
  }
}
