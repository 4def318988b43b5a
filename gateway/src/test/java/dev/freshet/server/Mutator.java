package dev.freshet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// Damages valid input at random, and notes what the server does not take cleanly. `-Dseed` decides
/// the damage, and `-Dmutations` multiplies its amount.
public final class Mutator {
  public static final int SCALE = Integer.getInteger("mutations", 1);

  /// A mutant may rightly run for ever, so a node under test stops its jobs after this long.
  public static final Duration JOB_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration HANG = Duration.ofMinutes(1);
  private static final Pattern UNCLEAN =
      Pattern.compile(
          "(?s)(internalError|backendError|Internal error|INTERNAL:|UNKNOWN:|^5\\d\\d ).*");
  private static final Pattern TOKEN =
      Pattern.compile("(?s)'[^']*'|\"[^\"]*\"|\\d+(?:\\.\\d+)?|\\w+|\\s+|<=|>=|!=|\\|[|>]|.");
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "-1",
          "1",
          "2",
          "64",
          "1000",
          "2147483648",
          "-2147483649",
          "9223372036854775807",
          "-9223372036854775808",
          "0.5",
          "1e308",
          "-1e-320",
          "99999999999999999999999999999.9");
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "a",
          "é😀",
          "%",
          "$",
          "*",
          "(",
          "../..",
          "a.b",
          "-1",
          "NaN",
          "inf",
          "1e999999999",
          "0001-01-01",
          "9999-12-31 23:59:59.999999",
          "+14:00",
          "{}",
          "[[]]",
          "x".repeat(2000));
  private static final List<String> EXPRESSIONS =
      List.of(
          "NULL",
          "TRUE",
          "[]",
          "[NULL]",
          "STRUCT()",
          "(1, 'a')",
          "(SELECT 1)",
          "COUNT(*)",
          "RAND()",
          "ROW_NUMBER() OVER ()",
          "b'\\xff'",
          "JSON 'null'",
          "DATE '9999-12-31'",
          "NUMERIC '-0.5'",
          "INTERVAL 10000 YEAR",
          "CAST('nan' AS FLOAT64)",
          "ERROR('no')",
          "ARRAY(SELECT 1)");
  private static final JsonNode VALUES =
      TestNode.parse(
              "{\"all\":[null,true,[],{},[null],[[]],[{}],{\"\":null},\"\\u0000\",\"\\ud800\"]}")
          .get("all");

  private final Random random = new Random(Long.getLong("seed", 0));
  private final Map<String, String> faults = new TreeMap<>();
  private int sent;

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public <T> T any(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /// Sends a mutant. Its reply may be any error but the server's own.
  public void check(Object mutant, Callable<String> send) throws Exception {
    var reply = new FutureTask<>(send);
    Thread.ofPlatform().daemon().start(reply);
    sent++;
    try {
      UNCLEAN
          .matcher(reply.get(HANG.toSeconds(), TimeUnit.SECONDS))
          .results()
          .forEach(fault -> faults.putIfAbsent(excerpt(fault.group()), mutant.toString()));
    } catch (TimeoutException hang) {
      throw new AssertionError("No answer to " + mutant + ", after " + faults, hang);
    }
  }

  public void assertClean() {
    System.out.println(sent + " mutants sent");
    assertThat(faults.entrySet().stream().map(fault -> "\n" + fault)).isEmpty();
  }

  private static String excerpt(String reply) {
    return reply.substring(0, Math.min(reply.length(), 130));
  }

  /// Most changes keep to the grammar, or the parser would be all that is tested.
  public String sql(String sql, String donor) {
    List<String> tokens = tokens(sql);
    for (int changes = 1 + below(2); changes > 0; changes--) {
      int at = below(tokens.size());
      for (int tries = 0;
          tries < 3
              && !Character.isLetterOrDigit(tokens.get(at).charAt(0))
              && !tokens.get(at).startsWith("'");
          tries++) {
        at = below(tokens.size());
      }
      String token = tokens.get(at);
      tokens.set(
          at,
          switch (below(12)) {
            case 0 -> " ";
            case 1 -> token + " " + any(tokens(donor));
            case 2 -> token + ", " + token;
            case 3, 4 -> any(EXPRESSIONS);
            case 5 -> alike(token, tokens(donor));
            case 6 -> alike(token, tokens);
            default -> extreme(token, tokens);
          });
    }
    return String.join("", tokens);
  }

  private String extreme(String token, List<String> others) {
    if (Character.isDigit(token.charAt(0))) {
      return any(NUMBERS);
    }
    return token.length() > 1 && token.startsWith("'")
        ? "'" + text(token.substring(1, token.length() - 1)) + "'"
        : alike(token, others);
  }

  /// A keyword for a keyword, a name for a name, or a sign for a sign.
  private String alike(String token, List<String> others) {
    int kind = Character.getType(token.charAt(0));
    List<String> alike =
        others.stream().filter(it -> Character.getType(it.charAt(0)) == kind).toList();
    return alike.isEmpty() ? token : any(alike);
  }

  private static List<String> tokens(String sql) {
    return new ArrayList<>(TOKEN.matcher(sql).results().map(MatchResult::group).toList());
  }

  public String text(String text) {
    int cut = below(text.length() + 1);
    return switch (below(5)) {
      case 0 -> any(NUMBERS);
      case 1 -> text.substring(0, cut);
      case 2 -> text.substring(0, cut) + any(below(2) == 0 ? TEXTS : NUMBERS) + text.substring(cut);
      default -> any(TEXTS);
    };
  }

  /// A copy with one part replaced, repeated or dropped; or now and then with damaged bytes.
  public byte[] json(JsonNode valid) {
    if (below(10) == 0) {
      return bytes(valid.toString().getBytes(UTF_8));
    }
    JsonNode copy = valid.deepCopy();
    List<JsonNode> parts = new ArrayList<>();
    collect(copy, parts);
    JsonNode victim = any(parts.subList(1, parts.size()));
    JsonNode parent =
        parts.stream()
            .filter(it -> it.valueStream().anyMatch(victim::equals))
            .findAny()
            .orElseThrow();
    if (parent instanceof ObjectNode object) {
      String name =
          any(object.propertyStream().filter(it -> it.getValue().equals(victim)).toList()).getKey();
      if (below(8) == 0) {
        object.remove(name);
      } else {
        object.set(name, replacement(victim, parts));
      }
    } else if (parent instanceof ArrayNode array) {
      array.insert(below(array.size()), below(3) == 0 ? victim : replacement(victim, parts));
    }
    return copy.toString().replace("\ud800", "\\ud800").getBytes(UTF_8);
  }

  private JsonNode replacement(JsonNode victim, List<JsonNode> others) {
    return switch (below(6)) {
      case 0 -> VALUES.get(below(VALUES.size()));
      case 1 -> TestNode.parse("{\"n\":" + any(NUMBERS) + "}").get("n");
      case 2 -> any(others).deepCopy();
      default -> TextNode.valueOf(text(victim.asText()));
    };
  }

  private static void collect(JsonNode node, List<JsonNode> parts) {
    parts.add(node);
    node.forEach(child -> collect(child, parts));
  }

  public byte[] bytes(byte[] valid) {
    byte[] damaged = Arrays.copyOf(valid, below(8) == 0 ? 1 + below(valid.length) : valid.length);
    int at = below(damaged.length);
    damaged[at] = (byte) (below(2) == 0 ? below(256) : damaged[at] ^ (1 << below(8)));
    return damaged;
  }
}
