package dev.freshet.engine.function;

import dev.freshet.engine.function.TypePattern.Exactly;
import dev.freshet.engine.function.TypePattern.Generic;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// One way to call a function. If `variadic`, the last parameter stands for one or more arguments.
public record Signature(List<TypePattern> parameters, boolean variadic, TypePattern result) {
  public Signature {
    parameters = List.copyOf(parameters);
  }

  /// The signatures that a text such as `STRING|BYTES, INT64? -> STRING|BYTES` stands for.
  ///
  /// Alternatives, split by `|`, go in step with each other. Parameters marked `?` may be left off
  /// the end, and one marked `...` repeats. A word is a type or a [Generic].
  public static List<Signature> parse(String text) {
    String[] words = text.replace("->", ",").trim().replaceFirst("^,", "").split(",", -1);
    List<String[]> slots =
        Arrays.stream(words).map(word -> word.replaceAll("[ ?.]", "").split("\\|", -1)).toList();
    int most = words.length - 1;
    int least = (int) Arrays.stream(words, 0, most).filter(word -> !word.contains("?")).count();
    int alternatives = slots.stream().mapToInt(slot -> slot.length).max().orElseThrow();
    List<Signature> signatures = new ArrayList<>();
    for (int alternative = 0; alternative < alternatives; alternative++) {
      List<TypePattern> patterns = new ArrayList<>();
      for (String[] slot : slots) {
        patterns.add(pattern(slot[slot.length == 1 ? 0 : alternative]));
      }
      for (int count = least; count <= most; count++) {
        signatures.add(
            new Signature(patterns.subList(0, count), text.contains("..."), patterns.getLast()));
      }
    }
    return signatures;
  }

  /// Whether arguments of these types need no coercion, given that they agree on `T`.
  public boolean takes(List<Type> arguments) {
    int next = 0;
    for (TypePattern parameter : parameters) {
      if (next == arguments.size() || !fits(parameter, arguments.get(next))) {
        return false;
      }
      next += parameter == Generic.INTERVAL_OF ? 2 : 1;
    }
    return variadic || next == arguments.size();
  }

  private static boolean fits(TypePattern parameter, Type argument) {
    return switch (parameter) {
      case Exactly(Type type) -> type.equals(argument);
      case Generic.ANY, Generic.EQUATABLE, Generic.ORDERABLE, Generic.EACH -> true;
      case Generic.ARRAY -> argument instanceof ArrayType;
      case Generic.DATE_PART, Generic.PAIR -> argument == ScalarType.STRING;
      case Generic.INTERVAL_OF -> argument == ScalarType.INT64;
    };
  }

  private static TypePattern pattern(String word) {
    for (Generic generic : Generic.values()) {
      if (generic.name().equals(word)) {
        return generic;
      }
    }
    return new Exactly(
        word.startsWith("ARRAY<")
            ? new ArrayType(ScalarType.valueOf(word.substring(6, word.length() - 1)))
            : ScalarType.valueOf(word));
  }
}
