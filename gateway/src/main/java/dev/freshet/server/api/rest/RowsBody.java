package dev.freshet.server.api.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.freshet.server.change.ChangeService;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.table.Entity;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/// A JSON request with arrays of `rows` in it. How to read those depends on fields that may come
/// after them, so they are first only located, and never made into a tree.
final class RowsBody implements AutoCloseable {
  /// A body this small takes no credit: the number of calls bounds them.
  private static final int SMALL_BYTES = 16 << 10;

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  /// Reads the element that starts at the parser's current token.
  interface RowReader {
    void read(JsonParser parser, int index) throws IOException;
  }

  private record RowsAt(int offset, int count) {}

  private final ChangeService changes;
  private final byte[] bytes;
  private final ChangeService.Credit credit;
  private final JsonNode outline;
  private int outlineParts;
  private ChangeService.Credit valueCredit = () -> {};

  private RowsBody(ChangeService changes, byte[] bytes, ChangeService.Credit credit)
      throws IOException {
    this.changes = changes;
    this.bytes = bytes;
    this.credit = credit;
    try (JsonParser parser = JSON.createParser(bytes)) {
      if (parser.nextToken() != JsonToken.START_OBJECT
          || parser.currentTokenLocation().getByteOffset() < 0) {
        throw FreshetException.invalid("Invalid JSON: expected an object, in UTF-8");
      }
      outline = outline(parser);
      if (parser.nextToken() != null) {
        throw FreshetException.invalid("Invalid JSON: text follows the request's object");
      }
    } catch (JsonProcessingException malformed) {
      throw invalid(malformed);
    }
  }

  /// Reads a call's body, once the node has room for it.
  static RowsBody read(Call call, int maxBytes, ChangeService changes)
      throws IOException, InterruptedException {
    var content = new PushbackInputStream(call.content(), SMALL_BYTES);
    byte[] head = content.readNBytes(SMALL_BYTES);
    if (head.length < SMALL_BYTES) {
      return new RowsBody(changes, head, () -> {});
    }
    content.unread(head);
    String length = call.header("Content-Encoding").isEmpty() ? call.header("Content-Length") : "";
    long declared = length.isEmpty() ? maxBytes : Math.min(Long.parseLong(length), maxBytes);
    ChangeService.Credit credit = changes.admit((int) declared);
    try {
      return new RowsBody(changes, readAll(content, maxBytes), credit);
    } catch (Throwable failure) {
      credit.close();
      throw failure;
    }
  }

  private static byte[] readAll(InputStream content, int maxBytes) throws IOException {
    byte[] all = content.readNBytes(maxBytes + 1);
    if (all.length > maxBytes) {
      throw FreshetException.invalid("The request is larger than " + (maxBytes >> 20) + " MiB");
    }
    return all;
  }

  private JsonNode outline(JsonParser parser) throws IOException {
    HeapLimits.checkParts("the request's JSON, without its rows,", ++outlineParts);
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      ArrayNode array = Json.array();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(outline(parser));
      }
      return array;
    }
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      return JSON.readTree(parser);
    }
    ObjectNode object = Json.object();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      boolean isRows = parser.nextToken() == JsonToken.START_ARRAY && name.equals("rows");
      if (object.replace(name, isRows ? locate(parser) : outline(parser)) != null) {
        throw FreshetException.invalid("Invalid JSON: Duplicate field '" + name + "'");
      }
    }
    return object;
  }

  private static JsonNode locate(JsonParser parser) throws IOException {
    int offset = (int) parser.currentTokenLocation().getByteOffset();
    int count = 0;
    for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
      parser.skipChildren();
    }
    return new POJONode(new RowsAt(offset, count));
  }

  JsonFields fields() {
    return new JsonFields(outline, "");
  }

  /// The length of the `rows` of one of this body's objects.
  static int rowCount(JsonFields object) {
    return rowsOf(object).count();
  }

  /// How many values those rows come to, with the columns that they leave out.
  static long valueCount(JsonFields object, Entity.Table table) {
    return (long) rowCount(object) * table.layout().columns().size();
  }

  /// Waits for room to decode this many values, in place of any that it had room for.
  void reserve(long values) throws InterruptedException {
    valueCredit.close();
    valueCredit = () -> {};
    valueCredit = changes.admitValues(values);
  }

  void forEachRow(JsonFields object, RowReader reader) throws IOException {
    RowsAt rows = rowsOf(object);
    try (JsonParser parser =
        JSON.createParser(bytes, rows.offset(), bytes.length - rows.offset())) {
      parser.nextToken();
      for (int index = 0; index < rows.count(); index++) {
        parser.nextToken();
        reader.read(parser, index);
      }
    } catch (JsonProcessingException malformed) {
      throw invalid(malformed);
    }
  }

  private static RowsAt rowsOf(JsonFields object) {
    JsonNode rows = object.get("rows");
    if (rows instanceof POJONode located) {
      return (RowsAt) located.getPojo();
    }
    if (JsonFields.isAbsent(rows)) {
      return new RowsAt(0, 0);
    }
    throw object.invalid("rows", "an array");
  }

  private static FreshetException invalid(JsonProcessingException malformed) {
    return FreshetException.invalid("Invalid JSON: " + malformed.getOriginalMessage());
  }

  @Override
  public void close() {
    valueCredit.close();
    credit.close();
  }
}
