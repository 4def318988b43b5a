package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.scalar.MomentModel.Element;
import dev.freshet.engine.function.scalar.MomentModel.Kind;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Reads a date or a time by a [MomentModel]. What the model leaves out is this year, this month,
/// its first day, and midnight.
final class MomentModelReader {
  private static final Set<String> WRITTEN_ONLY = Set.of("DDD", "D", "DAY", "DY");

  private final String text;
  private final Map<Kind, Integer> fields = new EnumMap<>(Kind.class);
  private final ZonedDateTime now;
  private int at;
  private int zoneSign = 1;

  private MomentModelReader(String text, ZonedDateTime now) {
    this.text = text.strip();
    this.now = now;
  }

  /// The model without its outer spaces, if it says each thing once and leaves no hour in doubt.
  static MomentModel readable(MomentModel model) {
    Map<Kind, String> names = new EnumMap<>(Kind.class);
    for (Element element : model.elements()) {
      require(
          !WRITTEN_ONLY.contains(element.name()),
          "'" + element.name() + "' is not supported for parsing");
      if (element.kind() != Kind.SPACE && element.kind() != Kind.LITERAL) {
        require(
            names.put(element.kind(), element.name()) == null,
            "it has more than one element for " + element.kind());
      }
    }
    boolean twelveHours = names.containsKey(Kind.HOUR) && !"HH24".equals(names.get(Kind.HOUR));
    require(
        twelveHours == names.containsKey(Kind.MERIDIAN),
        "HH and HH12 go with AM or PM, and nothing else does");
    require(
        !"SSSSS".equals(names.get(Kind.SECOND))
            || !(names.containsKey(Kind.HOUR) || names.containsKey(Kind.MINUTE)),
        "SSSSS goes with no hour and no minute");
    List<Element> elements = new ArrayList<>(model.elements());
    for (List<Element> end : List.of(elements, elements.reversed())) {
      if (!end.isEmpty() && end.getFirst().kind() == Kind.SPACE) {
        end.removeFirst();
      }
    }
    return new MomentModel(elements);
  }

  /// `now` is in the zone that a TIMESTAMP is read in, unless its text has an offset.
  static Object read(MomentModel model, String text, ScalarType type, ZonedDateTime now) {
    MomentModelReader reader = new MomentModelReader(text, now);
    List<Element> elements = model.elements();
    try {
      for (int i = 0; i < elements.size(); i++) {
        reader.read(
            elements.get(i), i + 1 < elements.size() && startsWithDigit(elements.get(i + 1)));
      }
      check(reader.at == reader.text.length());
      return reader.value(type);
    } catch (DateTimeException _) {
      throw invalidQuery(
          "Failed to parse input string \""
              + ValueText.excerpt(text)
              + "\" as "
              + type
              + " with this format");
    }
  }

  private static boolean startsWithDigit(Element element) {
    return switch (element.kind()) {
      case MONTH -> element.name().equals("MM");
      case MERIDIAN, ZONE_HOUR, SPACE -> false;
      case LITERAL -> !element.text().isEmpty() && Character.isDigit(element.text().charAt(0));
      default -> true;
    };
  }

  /// A number has all its digits if another follows at once, and otherwise may have fewer.
  private void read(Element element, boolean full) {
    String name = element.name();
    int value =
        switch (element.kind()) {
          case YEAR -> year(name, full);
          case MONTH -> name.equals("MM") ? number(2, full) : month(name.equals("MON"));
          case DAY, MINUTE, ZONE_MINUTE -> within(number(2, full), 0, 59);
          case HOUR ->
              name.equals("HH24")
                  ? within(number(2, full), 0, 23)
                  : within(number(2, full), 1, 12) % 12;
          case SECOND -> within(number(name.length(), full), 0, name.equals("SS") ? 59 : 86_399);
          case FRACTION -> {
            int start = at;
            int digits = number(name.charAt(2) - '0', full);
            yield (int) (digits * Decimals.powerOfTen(9 - (at - start)) / 1000);
          }
          case MERIDIAN -> {
            boolean morning = skip("A" + name.substring(1));
            check(morning || skip("P" + name.substring(1)));
            yield morning ? 0 : 12;
          }
          case ZONE_HOUR -> {
            zoneSign = skip("-") ? -1 : 1;
            check(zoneSign < 0 || skip("+") || skip(" ") || text.startsWith(" ", at - 1));
            yield within(number(2, full), 0, 14);
          }
          case SPACE -> {
            int start = at;
            at = text.length() - text.substring(at).stripLeading().length();
            check(at > start);
            yield 0;
          }
          case LITERAL -> {
            check(text.startsWith(element.text(), at));
            at += element.text().length();
            yield 0;
          }
        };
    fields.put(element.kind(), value);
  }

  private int year(String name, boolean full) {
    if (name.length() == 4) {
      return number(full ? 4 : 5, full);
    }
    int last = number(name.length(), full);
    int period = (int) Decimals.powerOfTen(name.length());
    int year = now.getYear() / period * period + last;
    // RR takes the century that brings the year's half nearest to ours.
    return name.equals("RR") ? year + 100 * (now.getYear() % 100 / 50 - last / 50) : year;
  }

  private int month(boolean abbreviated) {
    for (Month month : Month.values()) {
      if (skip(abbreviated ? month.name().substring(0, 3) : month.name())) {
        return month.getValue();
      }
    }
    throw new DateTimeException("no month");
  }

  private Object value(ScalarType type) {
    LocalTime time =
        LocalTime.of(
                field(Kind.HOUR) + field(Kind.MERIDIAN),
                field(Kind.MINUTE),
                0,
                field(Kind.FRACTION) * 1000)
            .plusSeconds(field(Kind.SECOND));
    LocalDate date =
        LocalDate.of(
            fields.getOrDefault(Kind.YEAR, now.getYear()),
            fields.getOrDefault(Kind.MONTH, now.getMonthValue()),
            fields.getOrDefault(Kind.DAY, 1));
    boolean hasOffset = fields.containsKey(Kind.ZONE_HOUR) || fields.containsKey(Kind.ZONE_MINUTE);
    ZoneId zone =
        hasOffset
            ? ZoneOffset.ofHoursMinutes(
                zoneSign * field(Kind.ZONE_HOUR), zoneSign * field(Kind.ZONE_MINUTE))
            : now.getZone();
    Object moment =
        type == TIMESTAMP ? date.atTime(time).atZone(zone).toInstant() : date.atTime(time);
    check(Longs.unbox(moment) >= Longs.MIN_MICROS && Longs.unbox(moment) <= Longs.MAX_MICROS);
    return switch (type) {
      case DATE -> date;
      case TIME -> time;
      default -> moment;
    };
  }

  private int field(Kind kind) {
    return fields.getOrDefault(kind, 0);
  }

  private int number(int width, boolean full) {
    int start = at;
    while (at < Math.min(text.length(), start + width)
        && text.charAt(at) >= '0'
        && text.charAt(at) <= '9') {
      at++;
    }
    check(at - start >= (full ? width : 1));
    return Integer.parseInt(text, start, at, 10);
  }

  private boolean skip(String word) {
    boolean found = text.regionMatches(true, at, word, 0, word.length());
    at += found ? word.length() : 0;
    return found;
  }

  private static int within(int value, int least, int most) {
    check(value >= least && value <= most);
    return value;
  }

  private static void check(boolean matches) {
    if (!matches) {
      throw new DateTimeException("no match");
    }
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw invalidQuery("Invalid format for a cast from STRING: " + problem);
    }
  }
}
