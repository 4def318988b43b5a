package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.scalar.RegexpProgram.ASCII;

import com.google.re2j.Pattern;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.List;

/// Runs a [RegexpProgram] over short texts where they lie, many times faster than RE2/J does.
///
/// It tries the choices in order and never tries an instruction twice at one position, so it finds
/// RE2's match in linear time. The price is a mark for each such pair, which bounds the text.
final class Backtracker implements Search {
  static final int MAX_INSTRUCTIONS = 1000;

  private static final int MAX_MARKS = 1 << 17;
  private static final int NONE = -1;
  private static final int MAX_LEAD = 8;

  private final RegexpProgram program;
  private final boolean isUtf8;

  /// For each ASCII character, a clear bit for each place among a match's first that may have it.
  private final int[] misfits = new int[ASCII];

  /// The bit of the last of those places, if a match cannot be empty.
  private final int lastPlace;

  /// The start and the end of the match, then of each group.
  private final int[] bounds;

  /// Holds `search` for the pairs that this search has tried.
  private int[] marks = {};

  private int search;

  /// What is left to try, in threes: an instruction, and the least and the greatest position to run
  /// it at. Or the complement of a place in `bounds`, and twice the value to put back.
  private int[] choices = new int[0];

  private int depth;
  private byte[] data = {};
  private int from;
  private int to;

  /// Takes characters as UTF-8, or else as single bytes.
  Backtracker(Pattern pattern, boolean isUtf8) {
    this.program = new RegexpProgram(pattern);
    this.isUtf8 = isUtf8;
    this.bounds = new int[2 * pattern.groupCount() + 2];
    List<IntList> lead = program.leadingRunes(MAX_LEAD);
    this.lastPlace = (1 << lead.size()) >>> 1;
    Arrays.fill(misfits, -1);
    for (int place = 0; place < lead.size(); place++) {
      for (int rune : lead.get(place)) {
        for (int unit = 0; unit < ASCII; unit++) {
          misfits[unit] &= program.takesAscii[rune * ASCII + unit] ? ~(1 << place) : -1;
        }
      }
    }
  }

  int maxLength() {
    return MAX_MARKS / program.operations.length - 1;
  }

  /// Sets the text, of at most [#maxLength] bytes.
  void reset(byte[] bytes, int start, int end) {
    data = bytes;
    from = start;
    to = end;
    marks = IntArrays.grow(marks, program.operations.length * (to - from + 1), 0);
  }

  @Override
  public boolean find(int offset) {
    if (++search == 0) {
      Arrays.fill(marks, 0);
      search = 1;
    }
    Arrays.fill(bounds, NONE);
    if (program.isAnchored) {
      return offset == from && matchesAt(offset);
    }
    for (int at = nextStart(offset); at <= to; at = nextStart(at + 1)) {
      if (matchesAt(at)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int start(int group) {
    return bounds[2 * group];
  }

  @Override
  public int end(int group) {
    return bounds[2 * group + 1];
  }

  /// The first place from `offset` that the start of a match fits, as far as the text is ASCII.
  /// This is the shift-or search: bit n is clear while the last n + 1 characters fit.
  private int nextStart(int offset) {
    byte[] text = data;
    int[] table = misfits;
    int ruledOut = -1;
    int at = offset;
    for (; at < to && text[at] >= 0 && (ruledOut & lastPlace) != 0; at++) {
      ruledOut = (ruledOut << 1) | table[text[at] & (table.length - 1)];
    }
    at -= Integer.SIZE - Integer.numberOfLeadingZeros(~ruledOut);
    while (isUtf8 && at < to && ByteRanges.isContinuation(text[at])) {
      at++;
    }
    return at;
  }

  private boolean matchesAt(int start) {
    bounds[0] = start;
    depth = 0;
    if (run(program.start, start)) {
      return true;
    }
    while (depth > 0) {
      int instruction = choices[depth - 3];
      int at = choices[depth - 1];
      if (at == choices[depth - 2]) {
        depth -= 3;
      } else {
        choices[depth - 1] = previous(at, choices[depth - 2]);
      }
      if (instruction < 0) {
        bounds[~instruction] = at;
      } else if (run(instruction, at)) {
        return true;
      }
    }
    return false;
  }

  /// Follows first choices, and notes the others, until it matches or fails.
  private boolean run(int first, int position) {
    int stride = to - from + 1;
    int at = position;
    for (int instruction = first; at != NONE; ) {
      if (program.isJoin[instruction] && !mark(instruction * stride + (at - from))) {
        return false;
      }
      int next = program.successors[instruction];
      int argument = program.arguments[instruction];
      switch (program.operations[instruction]) {
        case RegexpProgram.RUNE -> at = take(instruction, at);
        case RegexpProgram.ALT -> push(argument, at, at);
        case RegexpProgram.LOOP -> {
          at = repeat(instruction, at, instruction * stride - from);
          next = argument;
        }
        case RegexpProgram.CAPTURE -> {
          push(~argument, bounds[argument], bounds[argument]);
          bounds[argument] = at;
        }
        case RegexpProgram.EMPTY_WIDTH -> at = (argument & ~context(at)) == 0 ? at : NONE;
        case RegexpProgram.NOP -> {}
        case RegexpProgram.MATCH -> {
          bounds[1] = at;
          return true;
        }
        default -> at = NONE;
      }
      instruction = next;
    }
    return false;
  }

  /// Goes round a loop as often as it can, and notes every earlier way out as one choice.
  private int repeat(int loop, int start, int markOrigin) {
    int rune = program.successors[loop];
    int at = repeatInAscii(rune, start, markOrigin);
    for (int next = take(rune, at);
        next != NONE && mark(markOrigin + next);
        next = take(rune, at)) {
      at = next;
    }
    if (at > start) {
      push(program.arguments[loop], start, previous(at, start));
    }
    return at;
  }

  /// The usual rounds of a loop, with all that they need in registers.
  private int repeatInAscii(int rune, int start, int markOrigin) {
    byte[] text = data;
    boolean[] takes = program.takesAscii;
    int[] tried = marks;
    int stamp = search;
    int at = start;
    for (int end = to; at < end; at++) {
      int unit = text[at];
      if (unit < 0 || !takes[rune * ASCII + unit] || tried[markOrigin + at + 1] == stamp) {
        break;
      }
      tried[markOrigin + at + 1] = stamp;
    }
    return at;
  }

  private boolean mark(int pair) {
    boolean isNew = marks[pair] != search;
    marks[pair] = search;
    return isNew;
  }

  private void push(int instruction, int least, int greatest) {
    choices = IntArrays.grow(choices, depth + 3);
    choices[depth] = instruction;
    choices[depth + 1] = least;
    choices[depth + 2] = greatest;
    depth += 3;
  }

  /// The position after the character at `at`, if the instruction takes it.
  private int take(int instruction, int at) {
    if (at == to) {
      return NONE;
    }
    int unit = data[at];
    if (unit < 0) {
      return takeBeyondAscii(instruction, at);
    }
    return program.takesAscii[instruction * ASCII + unit] ? at + 1 : NONE;
  }

  private int takeBeyondAscii(int instruction, int at) {
    int rune = data[at] & 0xFF;
    int end = at + 1;
    if (isUtf8) {
      rune &= 0xFF >> Integer.numberOfLeadingZeros(~rune << 24);
      while (end < to && ByteRanges.isContinuation(data[end])) {
        rune = (rune << 6) | (data[end++] & 0x3F);
      }
    }
    return program.takes(instruction, rune) ? end : NONE;
  }

  private int previous(int position, int least) {
    int at = position - 1;
    while (isUtf8 && at > least && ByteRanges.isContinuation(data[at])) {
      at--;
    }
    return at;
  }

  /// The conditions of EMPTY_WIDTH that hold at a position.
  private int context(int at) {
    boolean boundary = (at > from && isWord(data[at - 1])) != (at < to && isWord(data[at]));
    return (boundary ? RegexpProgram.WORD_BOUNDARY : RegexpProgram.NO_WORD_BOUNDARY)
        | (at == from ? RegexpProgram.BEGIN_TEXT : 0)
        | (at == from || data[at - 1] == '\n' ? RegexpProgram.BEGIN_LINE : 0)
        | (at == to ? RegexpProgram.END_TEXT : 0)
        | (at == to || data[at] == '\n' ? RegexpProgram.END_LINE : 0);
  }

  private static boolean isWord(byte unit) {
    return unit > 0 && (unit == '_' || Character.isLetterOrDigit(unit));
  }
}
