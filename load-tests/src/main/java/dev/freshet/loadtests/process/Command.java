package dev.freshet.loadtests.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One run of the `freshet` launcher, or of another program. Closing it ends the process.
public final class Command implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final Duration GRACE = Duration.ofSeconds(20);
  private static final Duration POLL = Duration.ofMillis(50);

  /// The developer's own cloud accounts must play no part.
  private static final Pattern CLOUD_SETTING = Pattern.compile("(AWS|GOOGLE|CLOUDSDK|BIGQUERY)_.*");

  private final List<String> line;
  private final Path log;
  private final Process process;
  private final Thread reaper;

  private Command(List<String> line, Map<String, String> environment) throws IOException {
    this.line = line;
    log = Files.createTempFile("freshet-", ".log");
    log.toFile().deleteOnExit();
    ProcessBuilder builder = new ProcessBuilder(line);
    builder.environment().keySet().removeIf(CLOUD_SETTING.asMatchPredicate());
    builder.environment().putAll(environment);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
    reaper = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  public static Command start(List<String> arguments) throws IOException {
    return start(arguments, Map.of());
  }

  static Command start(List<String> arguments, Map<String, String> environment) throws IOException {
    List<String> line = new ArrayList<>(arguments);
    line.addFirst(Checkout.launcher().toString());
    return new Command(line, environment);
  }

  /// Starts a program other than Freshet.
  public static Command program(List<String> line) throws IOException {
    return program(line, Map.of());
  }

  public static Command program(List<String> line, Map<String, String> environment)
      throws IOException {
    return new Command(line, environment);
  }

  /// Starts `freshet load`.
  public static Command load(URI server, String table, Path file) throws IOException {
    return start(List.of("load", "--url", server.toString(), table, file.toString()));
  }

  public long pid() {
    return process.pid();
  }

  /// Standard output and standard error so far.
  public String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  public int awaitExit() throws IOException, InterruptedException {
    if (!process.waitFor(PATIENCE)) {
      throw failure("did not end");
    }
    return process.exitValue();
  }

  public void awaitSuccess() throws IOException, InterruptedException {
    if (awaitExit() != 0) {
      throw failure("exited with " + process.exitValue());
    }
  }

  /// Waits until the output holds a match, and gives the match's first group.
  String awaitOutput(Pattern pattern) throws IOException, InterruptedException {
    for (long polls = PATIENCE.dividedBy(POLL); polls > 0 && !process.waitFor(POLL); polls--) {
      Matcher matcher = pattern.matcher(output());
      if (matcher.find()) {
        return matcher.group(1);
      }
    }
    throw failure("never printed " + pattern);
  }

  /// Sends a signal, by its name without SIG.
  public void signal(String name) throws IOException, InterruptedException {
    run("bash", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid()));
  }

  /// Confines every thread of the process to one core.
  public void pinTo(int core) throws IOException, InterruptedException {
    run(
        "taskset",
        "--all-tasks",
        "--pid",
        "--cpu-list",
        Integer.toString(core),
        Long.toString(pid()));
  }

  private static void run(String... line) throws IOException, InterruptedException {
    try (Command command = program(List.of(line))) {
      command.awaitSuccess();
    }
  }

  /// Sends SIGKILL, and waits for the process to go.
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    process.destroy();
    try {
      process.waitFor(GRACE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    kill();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }

  private IOException failure(String what) throws IOException {
    return new IOException("%s %s:%n%s".formatted(String.join(" ", line), what, output()));
  }
}
