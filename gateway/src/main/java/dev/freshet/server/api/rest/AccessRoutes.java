package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Accounts;
import dev.freshet.server.access.Authenticator;
import dev.freshet.server.access.Registry;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Tokens, and roles on the whole server.
record AccessRoutes(@Nullable Authenticator authenticator) {
  private static final int MAX_DAYS = 36_500;

  Reply me(Call call) {
    return Reply.json(
        role(call.user().name(), call.user().role()).put("authenticated", authenticator != null));
  }

  Reply createToken(Call call) throws IOException {
    var request = new JsonFields(call.json(), "");
    String user = request.requiredText("user");
    long days = request.count("days", MAX_DAYS);
    if (days < 1 || days > MAX_DAYS) {
      throw request.invalid("days", "from 1 to " + MAX_DAYS);
    }
    request.refuseUnknown();
    Registry.Issued issued =
        registry().issue(user, request.has("days") ? Duration.ofDays(days) : null);
    return Reply.json(token(issued.token()).put("token", issued.text()));
  }

  Reply listTokens(Call call) {
    ObjectNode body = Json.object();
    ArrayNode tokens = body.putArray("tokens");
    registry().accounts().tokens().values().stream()
        .sorted(Comparator.comparingLong(Accounts.Token::createdMillis))
        .forEach(token -> tokens.add(token(token)));
    return Reply.json(body);
  }

  Reply revokeToken(Call call) {
    registry().revoke(call.path("token"));
    return Reply.json(Json.object());
  }

  Reply listRoles(Call call) {
    ObjectNode body = Json.object();
    ArrayNode roles = body.putArray("roles");
    new TreeMap<>(registry().accounts().roles())
        .forEach((user, role) -> roles.add(role(user, role)));
    return Reply.json(body);
  }

  Reply setRole(Call call) throws IOException {
    var request = new JsonFields(call.json(), "");
    String user = request.requiredText("user");
    AccessRole role = AccessRole.named(request.requiredText("role"));
    request.refuseUnknown();
    registry().setRole(user, role);
    return Reply.json(role(user, role));
  }

  private Registry registry() {
    if (authenticator == null) {
      throw FreshetException.invalid(
          "This server has no authentication. Start it with --admin-token-file FILE");
    }
    return authenticator.registry();
  }

  private static ObjectNode role(String user, AccessRole role) {
    return Json.object().put("user", user).put("role", role.toString());
  }

  private static ObjectNode token(Accounts.Token token) {
    ObjectNode json =
        Json.object()
            .put("id", token.id())
            .put("user", token.user())
            .put("created", Instant.ofEpochMilli(token.createdMillis()).toString());
    Long expiry = token.expiryMillis();
    return expiry == null ? json : json.put("expires", Instant.ofEpochMilli(expiry).toString());
  }
}
