package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.cli.display.TerminalText;
import dev.freshet.replicate.Choices;
import dev.freshet.replicate.Retries;
import dev.freshet.replicate.database.DatabaseStream;
import dev.freshet.replicate.files.FileStream;
import dev.freshet.replicate.mysql.MySql;
import dev.freshet.replicate.postgres.Postgres;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.StreamState;
import dev.freshet.replicate.sink.Warehouse;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.Login;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.location.Locations;
import dev.freshet.storage.s3.S3Volume;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replicate",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Keep a live copy of a database, or of Datastream's event files, in a dataset.")
final class ReplicateCommand implements Callable<Integer> {
  private static final int MAX_NAME = 100;

  private final Freshet freshet;

  @Parameters(
      paramLabel = "SOURCE",
      description =
          "postgres://user@host:port/db, mysql://user@host:port/db, a folder, or"
              + " s3://bucket/prefix.")
  String source = "";

  @Option(
      names = "--into",
      required = true,
      paramLabel = "DATASET",
      description = "It is created if need be.")
  String dataset = "";

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The stream's. Default: the database's, or files.")
  @Nullable String name;

  @Option(
      names = "--tables",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "TABLES",
      description = "Such as orders,sales.*. Default: all.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--exclude-columns",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "COLUMNS",
      description = "Such as users.password_hash.")
  List<String> excludedColumns = new ArrayList<>();

  @Option(
      names = "--partition-by",
      paramLabel = "TABLE=EXPR",
      description = "For a table that is created, such as 'orders=DATE(created_at)'.")
  Map<String, String> partitionBy = new LinkedHashMap<>();

  @Option(
      names = "--append-only",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "TABLES",
      description = "Keep a row for each change.")
  List<String> appendOnly = new ArrayList<>();

  @Option(
      names = "--publication",
      paramLabel = "NAME",
      description = "Read this publication of PostgreSQL's, and make none.")
  @Nullable String publication;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Default: the password is in FRESHET_SOURCE_PASSWORD.")
  @Nullable Path passwordFile;

  @Option(names = "--once", description = "Stop on catching up with the source.")
  boolean once;

  @Option(
      names = "--resync",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "TABLES",
      description = "First copy these anew, while their old copies serve.")
  List<String> resync = new ArrayList<>();

  @Option(names = "--resync-all", description = "First start the log and every table anew.")
  boolean resyncAll;

  @Option(names = "--replay", description = "First try the dead letters again.")
  boolean replay;

  @Option(
      names = "--verify",
      description = "Take over the stream, compare every row with the source, and stop.")
  boolean verify;

  @Option(names = "--remove", description = "Remove the stream and its slot. The tables stay.")
  boolean remove;

  @Option(
      names = "--retry-seconds",
      paramLabel = "N",
      description = "How long to wait for a server that is away. Default: ${DEFAULT-VALUE}.")
  long retrySeconds = 3600;

  @Option(names = "--s3-endpoint", paramLabel = "URL", description = "As for `freshet serve`.")
  @Nullable URI endpoint;

  @Option(names = "--s3-region", paramLabel = "REGION", description = "As for `freshet serve`.")
  @Nullable String region;

  @Mixin ClientFlags flags = new ClientFlags();

  @Mixin LogFlags log = new LogFlags();

  ReplicateCommand(Freshet freshet) {
    this.freshet = freshet;
  }

  @Override
  public Integer call() {
    log.apply();
    if (name != null && !name.matches("[A-Za-z0-9_-]{1," + MAX_NAME + "}")) {
      throw FreshetException.invalid(
          "--name takes up to " + MAX_NAME + " letters, digits, _ and -");
    }
    Warehouse warehouse = new Warehouse(flags.client(), dataset);
    Choices choices =
        new Choices(
            tables,
            excludedColumns,
            appendOnly,
            partitionBy,
            resync,
            resyncAll,
            replay,
            verify,
            once);
    if (Login.isDatabase(source)) {
      replicateDatabase(warehouse, choices);
    } else {
      replicateFiles(warehouse, choices);
    }
    if (remove) {
      log("Removed the stream. Its tables stay");
    }
    return ExitCode.OK;
  }

  private void replicateDatabase(Warehouse warehouse, Choices choices) {
    Login login = Login.parse(source, password());
    if (publication != null && !login.isPostgres()) {
      throw FreshetException.invalid("--publication is for PostgreSQL");
    }
    // The drivers give their sessions this zone, and it shows in the text of ranges.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    Database.Connector connector =
        login.isPostgres()
            ? slot -> new Postgres(login, slot, publication)
            : slot -> new MySql(login, slot, tables);
    String plain = login.database().replaceAll("[^A-Za-z0-9_-]", "_");
    String stream =
        requireNonNullElse(name, plain.substring(0, Math.min(MAX_NAME, plain.length())));
    Optional<StreamState> state = Sender.peek(warehouse, stream);
    if (!remove) {
      // Before the claim, so that a mistyped command does not stop a replicator that runs.
      DatabaseStream.check(
          connector,
          state,
          choices,
          new Retries(
              state.isEmpty() ? Duration.ZERO : Duration.ofSeconds(retrySeconds), this::log));
    }
    DatabaseStream replicator =
        new DatabaseStream(connector, claim(warehouse, stream, login.toString()), choices);
    if (remove) {
      replicator.remove();
    } else {
      replicator.run();
    }
  }

  private void replicateFiles(Warehouse warehouse, Choices choices) {
    if (source.matches("(?s)\\w+://.*") && !source.matches("(?s)(s3|gs|file)://[^@]*")) {
      throw FreshetException.notImplemented(
          "Replicating from " + source.substring(0, source.indexOf(':')) + "://");
    }
    if (verify || !resync.isEmpty()) {
      throw FreshetException.invalid(
          "--verify and --resync need a database. For event files there is --resync-all");
    }
    Address folder = source.contains("://") ? Address.parse(source) : Address.of(Path.of(source));
    if (folder.isFile() && !remove && !Files.isDirectory(Path.of("/" + folder.path()))) {
      throw FreshetException.invalid("The source is neither a database's address nor a folder");
    }
    Sender sender = claim(warehouse, requireNonNullElse(name, "files"), folder.toString());
    if (remove) {
      FileStream.forget(sender);
      sender.remove();
      return;
    }
    try (Locations locations =
        new Locations(
            List.of(folder), List.of(), bucket -> S3Volume.of(bucket, endpoint, region, null))) {
      new FileStream(locations, folder, sender, choices).run();
    }
  }

  private Sender claim(Warehouse warehouse, String stream, String origin) {
    if (remove && Sender.peek(warehouse, stream).isEmpty()) {
      throw new FreshetException(
          Reason.NOT_FOUND, "Dataset " + dataset + " has no stream named " + stream);
    }
    return new Sender(warehouse, stream, origin, Duration.ofSeconds(retrySeconds), this::log);
  }

  private @Nullable String password() {
    if (passwordFile == null) {
      return System.getenv("FRESHET_SOURCE_PASSWORD");
    }
    try (InputStream in = Inputs.open(passwordFile)) {
      return new String(in.readAllBytes(), UTF_8).replaceAll("\\A\uFEFF|[\r\n]+\\z", "");
    } catch (IOException e) {
      throw Inputs.unreadable(passwordFile, e);
    }
  }

  private void log(String message) {
    freshet.err.println(
        Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + TerminalText.lines(message));
  }
}
