package dev.freshet.server.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.Map;

/// A request to change a resource. Either kind becomes the whole resource that is wanted, so that
/// one reader serves insert, update and patch.
///
/// @param isPatch whether what `body` leaves out stays as it is. A null then removes a field.
/// @param ifMatch the etag that the resource must still have, or the empty string
public record Edit(ObjectNode body, boolean isPatch, String ifMatch) {
  JsonFields applyTo(ObjectNode current) {
    String expected = ifMatch.replace("\"", "");
    if (!expected.isEmpty()
        && !expected.equals("*")
        && !expected.equals(current.path("etag").asText())) {
      throw outdated(current.path("id").asText());
    }
    return new JsonFields(isPatch ? merge(current.deepCopy(), body) : body, "");
  }

  static FreshetException outdated(String id) {
    return new FreshetException(
        Reason.CONDITION_NOT_MET, "Precondition check failed: " + id + " has changed meanwhile");
  }

  private static ObjectNode merge(ObjectNode target, ObjectNode patch) {
    for (Map.Entry<String, JsonNode> field : patch.properties()) {
      String name = field.getKey();
      if (field.getValue() instanceof ObjectNode part
          && target.get(name) instanceof ObjectNode old) {
        merge(old, part);
      } else {
        target.set(name, field.getValue());
      }
    }
    return target;
  }
}
