package dev.freshet.server.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.destination.DestinationOptions;
import dev.freshet.server.destination.DestinationOptions.WriteDisposition;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.RestSchema;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.CsvDialect;
import dev.freshet.storage.format.CsvOptions;
import dev.freshet.storage.format.CsvOptions.Matching;
import dev.freshet.storage.format.Notation;
import dev.freshet.storage.table.Field;
import java.nio.charset.Charset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// A job's `configuration.load`, checked. What BigQuery has no option for is under `freshet`.
///
/// @param schema empty if none was given
/// @param files how the upload divides into files, which lie end to end
record LoadRequest(
    DestinationOptions destination,
    List<Field> schema,
    List<UploadedFile> files,
    Charset encoding,
    CsvOptions csv) {

  record UploadedFile(String name, long bytes) {}

  static LoadRequest parse(String project, JsonNode json, long uploadBytes) {
    JsonFields load = new JsonFields(json, "configuration.load");
    JsonFields own = load.object("freshet");
    String format = load.text("sourceFormat", "CSV");
    if (!format.equalsIgnoreCase("CSV")) {
      throw FreshetException.notImplemented("loading the sourceFormat " + format);
    }
    if (load.count("maxBadRecords", 0) > 0) {
      throw FreshetException.notImplemented("the option configuration.load.maxBadRecords");
    }
    LoadRequest request =
        new LoadRequest(
            DestinationOptions.parse(
                load, project, WriteDisposition.WRITE_APPEND, own.text("partitionBy")),
            load.has("schema") ? RestSchema.fromJson(load.get("schema")) : List.of(),
            files(own, uploadBytes),
            encoding(load.text("encoding", "UTF-8")),
            csv(load, own));
    // Control characters are always kept, and the other two concern other formats.
    load.accept("preserveAsciiControlCharacters", "useAvroLogicalTypes", "parquetOptions");
    load.refuseUnbuilt();
    own.refuseUnknown();
    return request;
  }

  private static List<UploadedFile> files(JsonFields own, long uploadBytes) {
    List<UploadedFile> files =
        own.objects("files").stream()
            .map(file -> new UploadedFile(file.requiredText("name"), file.count("bytes", 0)))
            .toList();
    if (files.isEmpty()) {
      return List.of(new UploadedFile("The uploaded file", uploadBytes));
    }
    if (files.stream().anyMatch(file -> file.bytes() > uploadBytes)
        || files.stream().mapToLong(UploadedFile::bytes).sum() != uploadBytes) {
      throw own.invalid("files", "sizes that add up to the upload's " + uploadBytes + " bytes");
    }
    return files;
  }

  private static Charset encoding(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException _) {
      throw FreshetException.invalid(
          "Unknown encoding \"" + name + "\": use a name such as UTF-8, windows-1252 or UTF-16");
    }
  }

  private static CsvOptions csv(JsonFields load, JsonFields own) {
    Character delimiter = character(load, "fieldDelimiter");
    Character givenQuote = character(load, "quote");
    char quote = givenQuote != null ? givenQuote : load.has("quote") ? CsvDialect.NO_QUOTE : '"';
    if (quote == (delimiter == null ? ',' : delimiter)) {
      throw load.invalid("quote", "another character than the delimiter");
    }
    Map<String, Notation> separators =
        Map.of("POINT", Notation.DECIMAL_POINT, "COMMA", Notation.DECIMAL_COMMA);
    Map<String, Notation> orders = Map.of("DMY", Notation.DAY_FIRST, "MDY", Notation.MONTH_FIRST);
    Set<Notation> notations =
        EnumSet.of(
            choice(own, "decimalSeparator", separators, Notation.PLAIN),
            choice(own, "dateOrder", orders, Notation.PLAIN));
    notations.remove(Notation.PLAIN);
    Map<String, Matching> matchings = Map.of("NAME", Matching.NAME, "POSITION", Matching.POSITION);
    return new CsvOptions(
        load.flag("autodetect", false),
        delimiter,
        quote,
        load.text("nullMarker", ""),
        load.flag("allowQuotedNewlines", true),
        load.has("skipLeadingRows")
            ? Math.clamp(load.count("skipLeadingRows", 0), 0, Integer.MAX_VALUE)
            : null,
        choice(load, "sourceColumnMatch", matchings, Matching.EITHER),
        notations);
  }

  private static @Nullable Character character(JsonFields load, String name) {
    String text = load.text(name, "");
    if (text.isEmpty()) {
      return null;
    }
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return '\t';
    }
    if (text.length() > 1 || text.charAt(0) > Byte.MAX_VALUE) {
      throw FreshetException.notImplemented("a " + name + " other than one ASCII character");
    }
    if (text.equals("\n") || text.equals("\r") || text.equals("\0")) {
      throw load.invalid(name, "a character that can be within a line");
    }
    return text.charAt(0);
  }

  private static <T> T choice(JsonFields fields, String name, Map<String, T> choices, T fallback) {
    String text = fields.text(name);
    T chosen = text == null ? fallback : choices.get(text);
    if (chosen == null) {
      throw fields.invalid(name, "one of " + String.join(", ", new TreeSet<>(choices.keySet())));
    }
    return chosen;
  }
}
