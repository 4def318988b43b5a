package dev.freshet.loadtests.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.loadtests.client.Client;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A seeded stream of numbered requests, and the rows that the acknowledged ones must have left.
///
/// Each request has new upserts and deletes, the changes of some earlier request again, and one row
/// for a table without a key, which would show a request that was applied twice.
final class Ledger {
  private static final String CHANGES = "/v1/projects/local/datasets/bank/changes";
  private static final int KEYS = 100_000;
  private static final int ROWS = 1_000;
  private static final int DAYS = 40;
  private static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 1);

  /// A change's `version` is its sequence number, and decides its row's day.
  private record Change(int key, long version, boolean deletes) {}

  private final long seed;

  /// For each key the version of its last change, negative if that deleted it.
  private final long[] versions = new long[KEYS];

  private int acknowledged;
  private String epoch = "";

  Ledger(long seed) {
    this.seed = seed;
  }

  /// A short window has clean-up run among the crashes too.
  void create(Client freshet) throws IOException, InterruptedException {
    freshet.query(
        """
        CREATE SCHEMA bank OPTIONS (retention_seconds = 10);
        CREATE TABLE bank.requests (number INT64);
        CREATE TABLE bank.accounts (id INT64 PRIMARY KEY NOT ENFORCED, day DATE, version INT64);
        INSERT bank.accounts SELECT id, DATE '%s', 0 FROM UNNEST(GENERATE_ARRAY(0, %s)) AS id
        """
            .formatted(FIRST_DAY, KEYS - 1));
  }

  /// Claims the position, and learns from it whether an unanswered request was committed.
  Optional<String> resume(Client freshet) throws IOException, InterruptedException {
    JsonNode position = freshet.post(CHANGES + "/positions/ledger/claim", new byte[0]);
    epoch = position.required("epoch").asText();
    String value = position.required("value").asText();
    if (value.equals(position(acknowledged + 1))) {
      acknowledge();
    }
    return value.equals(position(acknowledged))
        ? Optional.empty()
        : Optional.of("the position is '" + value + "' after request " + acknowledged);
  }

  int acknowledged() {
    return acknowledged;
  }

  void sendNext(Client freshet) throws IOException, InterruptedException {
    int number = acknowledged + 1;
    var rows = new StringJoiner(",");
    changes(number).forEach(change -> rows.add(json(change)));
    changes(1 + new SplittableRandom(seed - number).nextInt(number))
        .forEach(change -> rows.add(json(change)));
    String request =
        """
        {"position":{"name":"ledger","epoch":"%s","from":"%s","to":"%s"},"changes":[
          {"table":"accounts","rows":[%s]},{"table":"requests","rows":[{"number":%s}]}]}
        """
            .formatted(epoch, position(acknowledged), position(number), rows, number);
    freshet.post(CHANGES, request.getBytes(UTF_8));
    acknowledge();
  }

  /// How the tables differ from what they must be, if they do.
  Optional<String> check(Client freshet) throws IOException, InterruptedException {
    List<@Nullable Object> requests =
        freshet
            .query("SELECT COUNT(*), COUNT(DISTINCT number) FROM bank.requests")
            .rows()
            .getFirst();
    if (number(requests, 0) != acknowledged || number(requests, 1) != acknowledged) {
      return Optional.of(acknowledged + " requests left these rows and numbers: " + requests);
    }
    boolean[] seen = new boolean[KEYS];
    for (List<@Nullable Object> row :
        freshet.query("SELECT id, version, day FROM bank.accounts").rows()) {
      int key = (int) number(row, 0);
      if (seen[key] || number(row, 1) != versions[key] || !day(versions[key]).equals(row.get(2))) {
        return Optional.of(
            "row " + row + " is there twice, or should have version " + versions[key]);
      }
      seen[key] = true;
    }
    return IntStream.range(0, KEYS)
        .filter(key -> !seen[key] && versions[key] >= 0)
        .mapToObj(key -> "key " + key + " is missing, at version " + versions[key])
        .findFirst();
  }

  private void acknowledge() {
    for (Change change : changes(++acknowledged)) {
      versions[change.key()] = change.deletes() ? -change.version() : change.version();
    }
  }

  private List<Change> changes(int request) {
    var random = new SplittableRandom(seed * 1_000_003 + request);
    return IntStream.range(0, ROWS)
        .mapToObj(
            row ->
                new Change(
                    random.nextInt(KEYS), (long) request * ROWS + row, random.nextInt(4) == 0))
        .toList();
  }

  private static String json(Change change) {
    String values =
        change.deletes()
            ? ""
            : ",\"day\":\"" + day(change.version()) + "\",\"version\":" + change.version();
    return "{\"id\":%s%s,\"_CHANGE_TYPE\":\"%s\",\"_CHANGE_SEQUENCE_NUMBER\":\"%x\"}"
        .formatted(change.key(), values, change.deletes() ? "DELETE" : "UPSERT", change.version());
  }

  private static LocalDate day(long version) {
    return FIRST_DAY.plusDays(version % DAYS);
  }

  private static String position(int request) {
    return request == 0 ? "" : Integer.toString(request);
  }

  private static long number(List<@Nullable Object> row, int column) {
    return ((BigDecimal) requireNonNull(row.get(column))).longValueExact();
  }
}
