package dev.freshet.storage.type;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/// A boxed JSON value. Make one with [#parse] or [#of], unless the text is known to be canonical.
///
/// @param text with no spaces, and each object's keys once and in order
public record JsonValue(String text) {
  /// Reads JSON text. Of repeated keys the first is kept.
  ///
  /// @param round whether a number that is no 64-bit integer, and that a double would not give
  ///   back, is rounded rather than refused
  public static JsonValue parse(String text, boolean round) {
    return of(JsonText.read(text, round));
  }

  public static JsonValue of(JsonNode tree) {
    return new JsonValue(JsonText.write(tree));
  }

  /// A tree of the caller's own, with keys in order.
  public JsonNode tree() {
    return JsonText.read(text, true);
  }

  public void writeTo(JsonGenerator out) throws IOException {
    JsonText.copy(text, out);
  }

  @Override
  public String toString() {
    return text;
  }
}
