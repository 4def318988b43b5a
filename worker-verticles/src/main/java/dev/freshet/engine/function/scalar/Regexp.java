package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ValueText;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/// A user's regular expression, compiled for one thread.
///
/// RE2/J writes out each counted repetition and has no bound on the result, so a short expression
/// such as `((a{1000}){1000}){1000}` would fill the heap. Its size is therefore estimated first.
final class Regexp {
  private static final int MAX_EXPANDED_SIZE = 100_000;

  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?P<empty>\\(\\?[a-zA-Z-]*\\)|\\\\Q\\\\E)",
              "\\{(?:\\d+,)?(?P<count>\\d{1,4}),?\\}",
              "\\\\Q.*?(?:\\\\E|$)", // quoted text
              "\\\\[xpP]\\{[^}]*\\}", // an escape with braces
              "\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*\\]", // a class
              "\\\\?."),
          Pattern.DOTALL);

  private final Pattern pattern;
  private final boolean isUtf8;
  private final @Nullable Backtracker backtracker;

  /// Only an expression that `isReused` for many texts repays the making of a [Backtracker].
  Regexp(String regexp, boolean isUtf8, boolean isReused) {
    this.pattern = compile(regexp);
    this.isUtf8 = isUtf8;
    this.backtracker =
        isReused && pattern.programSize() <= Backtracker.MAX_INSTRUCTIONS
            ? new Backtracker(pattern, isUtf8)
            : null;
  }

  int groups() {
    return pattern.groupCount();
  }

  /// Starts on a text, which ends the search before.
  Search in(byte[] data, int from, int to) {
    if (backtracker == null || to - from > backtracker.maxLength()) {
      return new Re2Search(pattern, isUtf8, data, from, to);
    }
    backtracker.reset(data, from, to);
    return backtracker;
  }

  private static Pattern compile(String regexp) {
    if (isTooLarge(regexp)) {
      throw refusal("pattern too large", regexp);
    }
    try {
      return Pattern.compile(regexp);
    } catch (PatternSyntaxException e) {
      throw refusal(e.getDescription(), e.getPattern());
    }
  }

  private static boolean isTooLarge(String regexp) {
    IntArrayList sizesAtOpenGroups = new IntArrayList();
    long size = 0;
    long lastItem = 0;
    for (Matcher token = TOKEN.matcher(regexp); size <= MAX_EXPANDED_SIZE && token.find(); ) {
      if (token.group("count") != null) {
        int count = Math.max(Integer.parseInt(token.group("count")), 1);
        size += lastItem * (count - 1);
        lastItem *= count;
      } else if (token.group().equals("(")) {
        sizesAtOpenGroups.push((int) size++);
      } else if (token.group().equals(")") && !sizesAtOpenGroups.isEmpty()) {
        lastItem = size - sizesAtOpenGroups.popInt();
      } else if (token.group("empty") == null) {
        lastItem = "*+?".contains(token.group()) ? lastItem : 1;
        size++;
      }
    }
    return size > MAX_EXPANDED_SIZE;
  }

  private static FreshetException refusal(String cause, String part) {
    return invalidQuery(
        "Cannot parse regular expression: " + cause + ": " + ValueText.excerpt(part));
  }
}
