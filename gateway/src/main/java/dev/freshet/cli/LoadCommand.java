package dev.freshet.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.cli.client.ApiClient;
import dev.freshet.cli.client.Frames;
import dev.freshet.cli.client.LoadJob;
import dev.freshet.cli.display.Column;
import dev.freshet.cli.display.Status;
import dev.freshet.cli.display.TerminalText;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.FileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "load",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Load files, all or none. Creates the dataset and the table if need be.")
final class LoadCommand implements Callable<Integer> {
  enum DecimalSeparator {
    POINT,
    COMMA
  }

  enum DateOrder {
    DMY,
    MDY
  }

  private final Freshet freshet;

  @Parameters(index = "0", paramLabel = "DATASET.TABLE", description = "The table to load into.")
  String target = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description = "CSV, JSON Lines, Parquet or Avro files. The first two may be gzipped.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "csv|json|parquet|avro",
      description = "Default: by the files' names, and else csv.")
  @Nullable FileFormat format;

  @Option(names = "--replace", description = "Replace the table, its columns too.")
  boolean replace;

  @Option(
      names = "--partition-by",
      paramLabel = "EXPR",
      description = "As in CREATE TABLE, such as DATE(created_at).")
  @Nullable String partitionBy;

  @Option(
      names = "--cluster-by",
      paramLabel = "COLUMNS",
      split = ",",
      hideParamSyntax = true,
      description = "Up to four, with commas between.")
  List<String> clusterBy = new ArrayList<>();

  @Option(
      names = "--max-bad-records",
      paramLabel = "N",
      description = "Leave out and report up to N bad rows of CSV or JSON.")
  long maxBadRecords;

  @Option(names = "--ignore-unknown-values", description = "Drop values that have no column.")
  boolean ignoreUnknownValues;

  @Option(names = "--allow-field-addition", description = "Add the columns that the table lacks.")
  boolean allowFieldAddition;

  @Option(
      names = "--list-records",
      description = "Keep the records of Parquet's lists, which can hold NULL elements.")
  boolean listRecords;

  @Option(names = "--allow-jagged-rows", description = "A CSV row may lack its last fields.")
  boolean allowJaggedRows;

  @Option(names = "--no-header", description = "The first row is data; fields go by position.")
  boolean noHeader;

  @Option(
      names = "--skip-rows",
      paramLabel = "N",
      description = "Lines above the header or the data. Default: a title is detected.")
  @Nullable Integer skipRows;

  @Option(
      names = "--delimiter",
      paramLabel = "C",
      description = "One character, or tab. Default: detected among , ; | and tab.")
  @Nullable String delimiter;

  @Option(names = "--quote", paramLabel = "C", description = "Default: \". Empty for no quoting.")
  @Nullable String quote;

  @Option(names = "--encoding", paramLabel = "NAME", description = "Default: UTF-8.")
  @Nullable String encoding;

  @Option(names = "--null-marker", paramLabel = "TEXT", description = "What stands for NULL.")
  @Nullable String nullMarker;

  @Option(
      names = "--decimal-separator",
      paramLabel = "point|comma",
      description = "Settles numbers such as 1,234.")
  @Nullable DecimalSeparator decimalSeparator;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description = "Settles dates such as 03/04/2025.")
  @Nullable DateOrder dateOrder;

  @Mixin ClientFlags flags = new ClientFlags();

  LoadCommand(Freshet freshet) {
    this.freshet = freshet;
  }

  @Override
  public Integer call() throws IOException {
    String[] name = target.split("\\.", -1);
    if (name.length != 2 || name[0].isEmpty() || name[1].isEmpty()) {
      throw FreshetException.invalid("Name the table as DATASET.TABLE, not as " + target);
    }
    ObjectNode configuration = configuration(name[0], name[1]);
    try (ApiClient client = flags.client()) {
      load(client, name[0], configuration);
    }
    return ExitCode.OK;
  }

  private void load(ApiClient client, String dataset, ObjectNode configuration) throws IOException {
    JsonNode statistics;
    try (TemporaryFolder spool = new TemporaryFolder()) {
      List<LoadJob.File> sources = new ArrayList<>();
      for (Path file : files) {
        sources.add(source(file, spool));
      }
      client.createDatasetIfAbsent(dataset);
      Signals.register("INT", Thread.currentThread()::interrupt);
      statistics = new LoadJob(client, sources, this::showProgress).run(configuration);
    }
    freshet.err.erase();
    String rows = Status.count(statistics.path("outputRows").asLong(), "row");
    freshet.out.println("Loaded " + rows + " into " + TerminalText.line(target));
    showColumns(client);
    for (JsonNode note : statistics.path("freshetNotes")) {
      freshet.err.println("Note: " + TerminalText.line(note.asText()));
    }
    showBadRows(statistics);
  }

  private void showBadRows(JsonNode statistics) {
    long count = statistics.path("badRecords").asLong();
    JsonNode causes = statistics.path("freshetBadRecords");
    if (count > 0) {
      String which = count > causes.size() ? ". The first are:" : ":";
      freshet.err.println("Left out " + Status.count(count, "bad row") + which);
      causes.forEach(cause -> freshet.err.println("  " + TerminalText.line(cause.asText())));
    }
  }

  private FileFormat format() {
    if (format != null) {
      return format;
    }
    List<FileFormat> named = files.stream().map(LoadCommand::formatByName).distinct().toList();
    if (named.size() > 1) {
      throw FreshetException.invalid(
          "A load has one format, and these files' names say "
              + named
              + ". Load them apart, or use --format");
    }
    return named.getFirst();
  }

  private static FileFormat formatByName(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "json", "jsonl", "ndjson" -> FileFormat.JSON;
      case "parquet", "parq", "pq" -> FileFormat.PARQUET;
      case "avro" -> FileFormat.AVRO;
      default -> FileFormat.CSV;
    };
  }

  private ObjectNode configuration(String dataset, String table) {
    if (skipRows != null && skipRows < 0) {
      throw FreshetException.invalid("--skip-rows must be 0 or more, not " + skipRows);
    }
    ObjectNode load = JsonNodeFactory.instance.objectNode();
    load.putObject("destinationTable")
        .put("projectId", flags.project)
        .put("datasetId", dataset)
        .put("tableId", table);
    FileFormat chosen = format();
    load.put("sourceFormat", chosen == FileFormat.JSON ? "NEWLINE_DELIMITED_JSON" : chosen.name())
        .put("maxBadRecords", maxBadRecords)
        .put("ignoreUnknownValues", ignoreUnknownValues)
        .put("allowJaggedRows", allowJaggedRows)
        .put("useAvroLogicalTypes", true)
        .put("autodetect", true)
        .put("writeDisposition", replace ? "WRITE_TRUNCATE" : "WRITE_APPEND")
        .put("sourceColumnMatch", noHeader ? "POSITION" : "NAME")
        .put("fieldDelimiter", delimiter)
        .put("quote", quote)
        .put("encoding", encoding)
        .put("nullMarker", nullMarker);
    load.putObject("parquetOptions")
        .put("enableListInference", !listRecords)
        .put("enumAsString", true)
        .put("mapTargetType", "ARRAY_OF_STRUCT");
    if (allowFieldAddition && !replace) {
      load.putArray("schemaUpdateOptions").add("ALLOW_FIELD_ADDITION");
    }
    if (skipRows != null) {
      load.put("skipLeadingRows", skipRows + (noHeader ? 0L : 1L));
    }
    clusterBy.stream()
        .map(String::strip)
        .forEach(load.putObject("clustering").putArray("fields")::add);
    load.putObject("freshet")
        .put("partitionBy", partitionBy)
        .put("decimalSeparator", decimalSeparator == null ? null : decimalSeparator.name())
        .put("dateOrder", dateOrder == null ? null : dateOrder.name());
    return load;
  }

  /// An upload must know its size, so a pipe is first copied to a file.
  private static LoadJob.File source(Path file, TemporaryFolder spool) {
    try (InputStream in = Inputs.open(file)) {
      Path content = file;
      if (!Files.isRegularFile(file)) {
        content = Files.createTempDirectory(spool.path(), "").resolve("piped");
        Files.copy(in, content);
      }
      return new LoadJob.File(file.toString(), content, Files.size(content));
    } catch (IOException e) {
      throw Inputs.unreadable(file, e);
    }
  }

  private void showProgress(long sent, long total) {
    String label =
        sent < total
            ? "uploading " + Status.bytes(sent) + " of " + Status.bytes(total)
            : "uploaded " + Status.bytes(total) + "; the server is loading it";
    freshet.err.redraw(List.of(Status.bar(sent < total ? (double) sent / total : 1, label)));
  }

  /// Lets the user see at once that a column was not inferred as they hoped.
  private void showColumns(ApiClient client) {
    try (Frames frames = client.query("SELECT * FROM `" + target + "` LIMIT 0", null, false)) {
      freshet.out.println(
          Column.listOf(frames.next().path("fields")).stream()
              .map(column -> TerminalText.line(column.name() + " " + column.type()))
              .collect(Collectors.joining(", ", "Columns: ", "")));
    } catch (FreshetException failure) {
      // The rows are committed, so this must not look like a failed load.
      freshet.err.println(
          "Its columns cannot be shown: " + TerminalText.line(failure.getMessage()));
    }
  }
}
