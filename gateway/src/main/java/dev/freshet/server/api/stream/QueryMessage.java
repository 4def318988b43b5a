package dev.freshet.server.api.stream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.Settings;
import dev.freshet.server.access.User;
import dev.freshet.server.job.Job;
import dev.freshet.server.job.JobRequest;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.JsonValues;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.Controls;
import dev.freshet.server.statement.Parameters;
import dev.freshet.sql.analysis.Analyzer;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// A client's `query` message.
///
/// @param credit how many `rows` frames may be sent before the client grants more
record QueryMessage(JobRequest request, boolean live, long credit) {
  static final long UNLIMITED = Long.MAX_VALUE;

  private static final long DEFAULT_INTERVAL_MS = 100;
  private static final long MAX_INTERVAL_MS = Duration.ofDays(1).toMillis();
  private static final int MAX_SETTING = 256;
  private static final int MAX_ID_LENGTH = 256;
  private static final int MAX_BYTES_ON_EVENT_LOOP = 32 << 10;

  /// Parses any client message. A large one is parsed off the event loop.
  static Future<JsonFields> parse(Context context, byte[] json) {
    if (json.length > MAX_BYTES_ON_EVENT_LOOP) {
      return context
          .executeBlocking(() -> Json.parse(json), false)
          .map(message -> new JsonFields(requireNonNull(message), ""));
    }
    try {
      return Future.succeededFuture(new JsonFields(Json.parse(json), ""));
    } catch (FreshetException malformed) {
      return Future.failedFuture(malformed);
    }
  }

  /// The id to answer a message under, if it has a usable one.
  static @Nullable String id(JsonFields message) {
    String id = message.text("id");
    if (id != null && id.length() > MAX_ID_LENGTH) {
      throw message.invalid("id", "at most " + MAX_ID_LENGTH + " characters");
    }
    return id;
  }

  /// Reads all of a message but its `type` and `id`.
  static QueryMessage of(User user, JsonFields message) {

    String project = message.text("project", JobRequest.DEFAULT_PROJECT);
    String zoneName = message.text("timeZone");
    ZoneId zone = zoneName == null ? JobRequest.DEFAULT_TIME_ZONE : ValueText.zone(zoneName);
    long intervalMs = message.count("partialIntervalMs", DEFAULT_INTERVAL_MS);
    boolean partials = message.flag("partials", true);
    var request =
        new JobRequest(
            user,
            message.requiredText("sql"),
            project,
            dataset(project, message.text("dataset", "")),
            parameters(message, zone),
            zone,
            new Reporting(
                partials,
                partials,
                Duration.ofMillis(Math.min(intervalMs, MAX_INTERVAL_MS)),
                message.count("seed", ThreadLocalRandom.current().nextLong())),
            settings(message.object("settings")),
            new Controls(
                message.flag("dryRun", false),
                message.count("maximumBytesBilled", Controls.UNLIMITED),
                null));
    long credit = message.count("credit", UNLIMITED);
    boolean live = message.flag("live", false) && !request.controls().dryRun();
    message.refuseUnknown();
    return new QueryMessage(request, live, credit);
  }

  Job startOn(JobService jobs) {
    return live ? jobs.live(request) : jobs.script(request);
  }

  private static Settings settings(JsonFields json) {
    Settings usual = Settings.DEFAULT;
    Settings settings =
        new Settings(
            switch (json.text("joins", "auto")) {
              case "auto" -> Settings.Joins.AUTO;
              case "broadcast" -> Settings.Joins.BROADCAST;
              case "shuffle" -> Settings.Joins.SHUFFLE;
              default -> throw json.invalid("joins", "auto, broadcast or shuffle");
            },
            between(json, "fanIn", 2, usual.fanIn()),
            between(json, "exchangeCredit", 1, usual.exchangeCredit()),
            json.count("memoryBytes", usual.memoryBytes()),
            json.flag("alwaysSpill", usual.alwaysSpill()));
    json.refuseUnknown();
    return settings;
  }

  private static int between(JsonFields json, String name, int least, int fallback) {
    long value = json.count(name, fallback);
    if (value < least || value > MAX_SETTING) {
      throw json.invalid(name, "from " + least + " to " + MAX_SETTING);
    }
    return (int) value;
  }

  private static @Nullable DatasetName dataset(String project, String name) {
    if (name.isEmpty()) {
      return null;
    }
    int dot = name.lastIndexOf('.');
    return new DatasetName(dot < 0 ? project : name.substring(0, dot), name.substring(dot + 1));
  }

  private static List<Parameters.Given> parameters(JsonFields message, ZoneId zone) {
    if (message.get("params").isArray()) {
      return message.objects("params").stream().map(json -> parameter("", json, zone)).toList();
    }
    JsonFields named = message.object("params");
    return named.names().stream().map(name -> parameter(name, named.object(name), zone)).toList();
  }

  private static Parameters.Given parameter(String name, JsonFields json, ZoneId zone) {
    return new Parameters.Given(
        name,
        () -> {
          Type type = Analyzer.parseType(json.requiredText("type"));
          JsonNode value = json.get("value");
          json.refuseUnknown();
          return new Literal(JsonValues.read(type, value, zone), type);
        });
  }
}
