package dev.freshet.server.load;

import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.CsvDialect;
import dev.freshet.storage.format.CsvOptions;
import dev.freshet.storage.format.CsvOptions.Matching;
import dev.freshet.storage.format.FileFormat;
import dev.freshet.storage.format.Notation;
import dev.freshet.storage.format.Slack;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Reads the options of a load that say how text is read.
public final class CsvSettings {
  private CsvSettings() {}

  static CsvOptions parse(JsonFields load, JsonFields own, FileFormat format) {
    if (format != FileFormat.CSV && load.count("skipLeadingRows", 0) > 0) {
      throw FreshetException.invalid("Only CSV files have leading rows to skip");
    }
    List<String> nullMarkers = load.strings("nullMarkers");
    if (!nullMarkers.isEmpty() && load.has("nullMarker")) {
      throw FreshetException.invalid("A load can have nullMarker or nullMarkers, and not both");
    }
    Character delimiter = character(load, "fieldDelimiter");
    Character givenQuote = character(load, "quote");
    char quote = givenQuote != null ? givenQuote : load.has("quote") ? CsvDialect.NO_QUOTE : '"';
    if (quote == (delimiter == null ? ',' : delimiter)) {
      throw load.invalid("quote", "another character than the delimiter");
    }
    Map<String, Notation> separators =
        Map.of("POINT", Notation.DECIMAL_POINT, "COMMA", Notation.DECIMAL_COMMA);
    Map<String, Notation> orders = Map.of("DMY", Notation.DAY_FIRST, "MDY", Notation.MONTH_FIRST);
    Set<Notation> notations =
        EnumSet.of(
            choice(own, "decimalSeparator", separators, Notation.PLAIN),
            choice(own, "dateOrder", orders, Notation.PLAIN));
    notations.remove(Notation.PLAIN);
    Map<String, Matching> matchings = Map.of("NAME", Matching.NAME, "POSITION", Matching.POSITION);
    return new CsvOptions(
        load.flag("autodetect", false),
        delimiter,
        quote,
        nullMarkers.isEmpty() ? List.of(load.text("nullMarker", "")) : nullMarkers,
        load.flag("allowQuotedNewlines", true),
        load.has("skipLeadingRows")
            ? Math.clamp(load.count("skipLeadingRows", 0), 0, Integer.MAX_VALUE)
            : null,
        choice(load, "sourceColumnMatch", matchings, Matching.EITHER),
        notations,
        new Slack(load.flag("allowJaggedRows", false), load.flag("ignoreUnknownValues", false)),
        load.count("maxBadRecords", 0));
  }

  /// A delimiter or a quote, if one is given.
  public static @Nullable Character character(JsonFields load, String name) {
    String text = load.text(name, "");
    if (text.isEmpty()) {
      return null;
    }
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return '\t';
    }
    if (text.length() > 1 || text.charAt(0) > Byte.MAX_VALUE) {
      throw FreshetException.notImplemented("a " + name + " other than one ASCII character");
    }
    if (text.equals("\n") || text.equals("\r") || text.equals("\0")) {
      throw load.invalid(name, "a character that can be within a line");
    }
    return text.charAt(0);
  }

  private static <T> T choice(JsonFields fields, String name, Map<String, T> choices, T fallback) {
    String text = fields.text(name);
    T chosen = text == null ? fallback : choices.get(text);
    if (chosen == null) {
      throw fields.invalid(name, "one of " + String.join(", ", new TreeSet<>(choices.keySet())));
    }
    return chosen;
  }
}
