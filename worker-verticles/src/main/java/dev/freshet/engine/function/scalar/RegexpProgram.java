package dev.freshet.engine.function.scalar;

import com.google.re2j.Pattern;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/// The instructions that RE2/J compiled an expression to, in arrays for a [Backtracker].
///
/// RE2/J does not publish them, so they are read by reflection. That leaves it the only judge of
/// what an expression means. `BacktrackerTest` fails if a new version changes them.
final class RegexpProgram {
  // RE2/J's operations. Every later one takes a character, and is RUNE here.
  static final int ALT = 1;
  static final int CAPTURE = 3;
  static final int EMPTY_WIDTH = 4;
  static final int FAIL = 5;
  static final int MATCH = 6;
  static final int NOP = 7;
  static final int RUNE = 8;

  /// An ALT that prefers to take one more character and come back, as in `x*`.
  static final int LOOP = 2;

  // The conditions of EMPTY_WIDTH.
  static final int BEGIN_LINE = 1;
  static final int END_LINE = 2;
  static final int BEGIN_TEXT = 4;
  static final int END_TEXT = 8;
  static final int WORD_BOUNDARY = 16;
  static final int NO_WORD_BOUNDARY = 32;

  static final int ASCII = 128;

  final int start;
  final int[] operations;
  final int[] successors;

  /// An ALT's second choice, a CAPTURE's slot, or an EMPTY_WIDTH's conditions.
  final int[] arguments;

  /// Whether more than one way leads to an instruction.
  final boolean[] isJoin;

  /// Whether a RUNE takes a character, at `instruction * ASCII + character`.
  final boolean[] takesAscii;

  /// Whether a match can start only where the text does.
  final boolean isAnchored;

  private final Object[] instructions;
  private final Method matchRune;

  RegexpProgram(Pattern pattern) {
    Object compiled = field(pattern, "re2");
    Object program = field(compiled, "prog");
    int size = pattern.programSize();
    instructions = Arrays.copyOf((Object[]) field(program, "inst"), size);
    matchRune = matchRune(instructions[0].getClass());
    start = (int) field(program, "start");
    isAnchored = ((int) field(compiled, "cond") & BEGIN_TEXT) != 0;
    operations =
        Arrays.stream(each("op")).map(op -> op < CAPTURE ? ALT : Math.min(op, RUNE)).toArray();
    successors = each("out");
    arguments = each("arg");
    takesAscii = new boolean[size * ASCII];
    int[] ways = new int[size];
    ways[start]++;
    for (int at = 0; at < size; at++) {
      ways[successors[at]]++;
      if (operations[at] == ALT) {
        ways[arguments[at]]++;
        if (operations[successors[at]] == RUNE && successors[successors[at]] == at) {
          operations[at] = LOOP;
        }
      }
      for (int rune = 0; operations[at] == RUNE && rune < ASCII; rune++) {
        takesAscii[at * ASCII + rune] = takes(at, rune);
      }
    }
    isJoin = new boolean[size];
    for (int at = 0; at < size; at++) {
      isJoin[at] = ways[at] > 1 || operations[at] == LOOP;
    }
  }

  boolean takes(int instruction, int rune) {
    try {
      return (boolean) matchRune.invoke(instructions[instruction], rune);
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  /// For each of the first few characters that every match has, the RUNEs that may take it.
  List<IntList> leadingRunes(int most) {
    List<IntList> places = new ArrayList<>();
    IntArrayList open = IntArrayList.of(start);
    while (places.size() < most) {
      IntList runes = new IntArrayList();
      for (BitSet seen = new BitSet(); !open.isEmpty(); ) {
        int at = open.popInt();
        if (seen.get(at)) {
          continue;
        }
        seen.set(at);
        switch (operations[at]) {
          case FAIL -> {}
          case MATCH -> {
            return places;
          }
          case RUNE -> runes.add(at);
          case ALT, LOOP -> open.addAll(IntArrayList.of(successors[at], arguments[at]));
          default -> open.push(successors[at]);
        }
      }
      places.add(runes);
      runes.intStream().forEach(rune -> open.push(successors[rune]));
    }
    return places;
  }

  private int[] each(String name) {
    return Arrays.stream(instructions).mapToInt(it -> (int) field(it, name)).toArray();
  }

  private static Object field(Object owner, String name) {
    try {
      Field field = owner.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  private static Method matchRune(Class<?> instruction) {
    try {
      Method method = instruction.getDeclaredMethod("matchRune", int.class);
      method.setAccessible(true);
      return method;
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  private static LinkageError changed(ReflectiveOperationException cause) {
    return new LinkageError("RE2/J's programs are not as they were in version 1.8", cause);
  }
}
