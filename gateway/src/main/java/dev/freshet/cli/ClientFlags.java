package dev.freshet.cli;

import dev.freshet.cli.client.ApiClient;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags of every command that talks to a server.
final class ClientFlags {
  static final String DEFAULT_PROJECT = "local";

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The server. Default: ${DEFAULT-VALUE}. FRESHET_TOKEN holds a token for it.")
  String url = "http://127.0.0.1:9050";

  @Option(names = "--project", paramLabel = "ID", description = "Default: ${DEFAULT-VALUE}.")
  String project = DEFAULT_PROJECT;

  @Option(
      names = "--ca-cert",
      paramLabel = "FILE.pem",
      description = "Trust these certificates for https, in place of the JDK's.")
  @Nullable Path trusted;

  ApiClient client() {
    URI address = ApiClient.address(url);
    return new ApiClient(address, project, System.getenv("FRESHET_TOKEN"), trusted);
  }
}
