package dev.freshet.sql.syntax;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/// Recognizes valid GoogleSQL that the grammar lacks, from the tokens around the one at which
/// parsing stopped. To build a feature, add it to the grammar and delete its line here.
///
/// A pattern is a regular expression over tokens joined by single spaces, and counts if its match
/// covers that token. Words are in upper case, a literal is `#`, a quoted name is `_`, and a
/// statement starts with `;`. In a feature's name, `$1` is the pattern's first group.
final class UnbuiltSyntax {
  private static final int TOKENS_EACH_SIDE = 24;

  /// A dotted or hyphenated name.
  private static final String PATH = "\\w+(?: [.-] [\\w#]+)*";

  private static final List<Feature> FEATURES =
      List.of(
          feature("\\|> (CALL|ASSERT|MATCH_RECOGNIZE)", "the pipe operator $1"),
          feature("SELECT WITH (\\w+)", "SELECT WITH $1"),
          feature("MATCH_RECOGNIZE \\(", "MATCH_RECOGNIZE"),
          feature("TABLESAMPLE (BERNOULLI|RESERVOIR) \\(", "TABLESAMPLE $1"),
          endingAtStop(
              "(?:FROM|JOIN|,) " + PATH + "(?: \\.)? \\*", "wildcard tables without backticks"),
          feature("(?<!AS )COLLATE #", "COLLATE"),
          endingAtStop("UNPIVOT .* FOR \\w+ IN \\( .*\\w \\.", "qualified columns in UNPIVOT"),
          feature("(?:\\w+|\\)) ->", "lambda arguments"),
          feature("RANGE < \\w+", "the RANGE type"),
          feature("; LOAD DATA \\w+ TEMP(?:ORARY)? TABLE", "LOAD DATA into a temporary table"),
          feature("; LOAD DATA .* PARTITIONS \\(", "PARTITIONS in LOAD DATA"),
          feature("DEFAULT COLLATE", "COLLATE"),
          feature("WITH (CONNECTION|PARTITION COLUMNS)", "WITH $1"),
          feature("VIEW [^()]+ \\([^()]+ OPTIONS", "options on a view's columns"),
          feature(
              "; (CREATE|DROP|ALTER) (?:OR REPLACE )?(?:TEMP(?:ORARY)? )?(AGGREGATE FUNCTION"
                  + "|MODEL|EXTERNAL (?:TABLE|SCHEMA)"
                  + "|(?:SEARCH|VECTOR) INDEX|(?:ALL )?ROW ACCESS POLIC(?:Y|IES)|PROPERTY GRAPH"
                  + "|ORGANIZATION|PROJECT|BI_CAPACITY"
                  + "|CAPACITY|RESERVATION|ASSIGNMENT|CONNECTION|DATA_POLICY)",
              "$1 $2"),
          feature("(?:(?:NOT )?DETERMINISTIC )?LANGUAGE JS", "JavaScript functions"),
          feature("LANGUAGE (\\w+)", "routines in $1"),
          feature("REMOTE WITH CONNECTION", "remote functions"),
          feature("[(,] \\w+ (?:ANY TABLE|TABLE <)|[(,] TABLE " + PATH, "table arguments"),
          feature("(?:FROM|JOIN|,) (ML|AI) \\. \\w+ \\( .*", "$1 functions"),
          feature(
              ";(?: EXPLAIN)? (UNDROP|GRANT|REVOKE|EXPORT MODEL|EXPORT TABLE)",
              "the $1 statement"));

  private record Feature(Pattern pattern, String name, boolean endsAtStop) {
    String nameFor(Matcher match) {
      String filled = name;
      for (int group = 1; group <= match.groupCount(); group++) {
        filled = filled.replace("$" + group, match.group(group));
      }
      return filled;
    }
  }

  private UnbuiltSyntax() {}

  static Optional<String> featureAt(List<Token> tokens, int index) {
    StringBuilder text = new StringBuilder(index < TOKENS_EACH_SIDE ? " ; " : " ");
    int stop = 0;
    int end = Math.min(tokens.size(), index + TOKENS_EACH_SIDE);
    for (int i = Math.max(0, index - TOKENS_EACH_SIDE); i < end; i++) {
      stop = i == index ? text.length() : stop;
      text.append(normalize(tokens.get(i))).append(' ');
    }
    for (Feature feature : FEATURES) {
      Matcher match = feature.pattern().matcher(text).useTransparentBounds(true);
      for (int start = 1; start <= stop; start = text.indexOf(" ", start) + 1) {
        int limit = feature.endsAtStop() ? text.indexOf(" ", stop) : text.length();
        if (match.region(start, limit).lookingAt() && match.end() > stop) {
          return Optional.of(feature.nameFor(match));
        }
      }
    }
    return Optional.empty();
  }

  private static Feature feature(String pattern, String name) {
    return new Feature(wholeTokens(pattern), name, false);
  }

  /// For a pattern whose earlier tokens are common in text that is simply wrong.
  private static Feature endingAtStop(String pattern, String name) {
    return new Feature(wholeTokens(pattern), name, true);
  }

  private static Pattern wholeTokens(String pattern) {
    return Pattern.compile("(?:" + pattern + ")(?= )");
  }

  private static String normalize(Token token) {
    return switch (token.getType()) {
      case GoogleSqlLexer.STRING,
          GoogleSqlLexer.BYTES,
          GoogleSqlLexer.INTEGER,
          GoogleSqlLexer.FLOAT,
          GoogleSqlLexer.POSITIONAL_PARAMETER ->
          "#";
      case GoogleSqlLexer.QUOTED_IDENTIFIER, GoogleSqlLexer.NUMBERED_WORD -> "_";
      default -> token.getText().toUpperCase(Locale.ROOT);
    };
  }
}
