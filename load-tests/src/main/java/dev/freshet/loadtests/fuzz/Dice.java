package dev.freshet.loadtests.fuzz;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Every choice that one seed decides.
final class Dice {
  private final SplittableRandom random;
  private int names;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  boolean chance(int percent) {
    return below(100) < percent;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  Sql word(String... choices) {
    return Sql.of(pick(List.of(choices)));
  }

  <T> List<T> several(int least, int most, Supplier<T> next) {
    return Stream.generate(next).limit(between(least, most)).toList();
  }

  /// A name that these dice have not given before.
  Sql name(String prefix) {
    return Sql.of(prefix + names++);
  }
}
