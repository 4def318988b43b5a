package dev.freshet.loadtests.replicate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.QueryFailure;
import dev.freshet.loadtests.client.Result;
import dev.freshet.loadtests.process.Command;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/// A dataset that `freshet replicate` fills from a source.
public record Replica(Client server, String source, String dataset) {
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  public Command start(String... flags) throws IOException {
    List<String> line =
        new ArrayList<>(
            List.of("replicate", source, "--into", dataset, "--url", server.address().toString()));
    line.addAll(List.of(flags));
    return Command.start(line);
  }

  /// Runs the command to its end, and gives its exit status and then its output.
  public String run(String... flags) throws IOException, InterruptedException {
    try (Command command = start(flags)) {
      return "exit " + command.awaitExit() + "\n" + command.output();
    }
  }

  /// A query's rows as the API writes them, with tabs between values.
  public List<String> rows(String sql) throws IOException, InterruptedException {
    List<JsonNode> frames =
        server.frames(Client.message(sql).put("dataset", dataset).put("partials", false));
    var _ = Result.of(frames);
    return frames.stream()
        .filter(frame -> frame.path("type").asText().equals("rows"))
        .flatMap(frame -> frame.path("rows").valueStream())
        .map(
            row ->
                row.valueStream()
                    .map(it -> it.isContainerNode() ? it.toString() : it.asText())
                    .collect(joining("\t")))
        .toList();
  }

  /// A column of the stream's row in INFORMATION_SCHEMA, or nothing if it has none yet.
  public String status(String column) throws IOException, InterruptedException {
    try {
      return String.join(
          "", rows("SELECT " + column + " FROM INFORMATION_SCHEMA.REPLICATION_STREAMS"));
    } catch (QueryFailure failure) {
      if (failure.reason().equals("notFound")) {
        return "";
      }
      throw failure;
    }
  }

  public void awaitStreaming(Command replicator) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!status("state").equals("STREAMING")) {
      if (ProcessHandle.of(replicator.pid()).isEmpty() || Instant.now().isAfter(deadline)) {
        throw new IOException("The stream did not start: " + replicator.output());
      }
      Thread.sleep(100);
    }
  }
}
