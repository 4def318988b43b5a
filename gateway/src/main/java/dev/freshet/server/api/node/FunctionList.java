package dev.freshet.server.api.node;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.aggregate.AggregateFunctions;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.window.WindowFunction;
import dev.freshet.server.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The reference's functions, for an editor to complete. Operators are left out.
final class FunctionList {
  private static final Pattern CALL = Pattern.compile("([A-Z][A-Z0-9_.]*)\\(");

  private FunctionList() {}

  static ObjectNode json() {
    List<Chapter> chapters = new ArrayList<>(ScalarFunctions.chapters());
    chapters.add(AggregateFunctions.chapter());
    chapters.add(WindowFunction.chapter());
    ObjectNode list = Json.object();
    ArrayNode functions = list.putArray("functions");
    for (Chapter chapter : chapters) {
      for (Chapter.Entry entry : chapter.entries()) {
        Matcher call = CALL.matcher(entry.usage());
        if (call.lookingAt()) {
          functions
              .addObject()
              .put("name", call.group(1))
              .put("usage", entry.usage())
              .put("summary", entry.summary())
              .put("chapter", chapter.title());
        }
      }
    }
    return list;
  }
}
