package dev.freshet.replicate.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.replicate.sink.Json;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/// Reads one file of events.
final class EventFile {
  private static final Pattern NAME =
      Pattern.compile("(?s)(.*/)?[^./][^/]*\\.(avro|(json|jsonl|ndjson)(\\.gz)?)");

  /// The field that keeps a line that is no event.
  static final String UNREADABLE = "unreadable_line";

  private EventFile() {}

  static boolean isOne(String path) {
    return NAME.matcher(path).matches();
  }

  /// Gives each event to `consumer`, and says why the file ended early, if it did.
  static Optional<String> read(String path, InputStream file, Consumer<Event> consumer) {
    try (file) {
      if (path.endsWith(".avro")) {
        readAvro(file, consumer);
        return Optional.empty();
      }
      return readLines(path.endsWith(".gz") ? new GZIPInputStream(file) : file, consumer);
    } catch (EOFException _) {
      return Optional.of("it is cut short");
    } catch (CharacterCodingException _) {
      return Optional.of("it is not UTF-8");
    } catch (IOException | AvroRuntimeException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private static void readAvro(InputStream file, Consumer<Event> consumer) throws IOException {
    try (var records = new DataFileStream<GenericRecord>(file, new GenericDatumReader<>())) {
      Map<String, String> types = AvroEvents.types(records.getSchema());
      for (GenericRecord record : records) {
        consumer.accept(
            new Event((ObjectNode) AvroEvents.json(records.getSchema(), record), types));
      }
    }
  }

  /// A bad line counts only once another follows it: the last may be still on its way.
  private static Optional<String> readLines(InputStream file, Consumer<Event> consumer)
      throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(file, UTF_8.newDecoder()));
    String bad = null;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.isBlank()) {
        continue;
      }
      if (bad != null) {
        consumer.accept(new Event(Json.object().put(UNREADABLE, bad), Map.of()));
      }
      ObjectNode event = parse(line.startsWith("\uFEFF") ? line.substring(1) : line);
      bad = event == null ? line : null;
      if (event != null) {
        consumer.accept(new Event(event, Map.of()));
      }
    }
    return bad == null ? Optional.empty() : Optional.of("its last line is not a whole JSON object");
  }

  private static @Nullable ObjectNode parse(String line) {
    try {
      return Json.MAPPER.readTree(line) instanceof ObjectNode event ? event : null;
    } catch (JsonProcessingException _) {
      return null;
    }
  }
}
