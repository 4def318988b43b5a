package dev.freshet.loadtests.web;

import java.util.List;
import java.util.SplittableRandom;

/// Seeded draws, most of them skewed.
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /// A positive number that looks random, and is the same for the same seed.
  static long id(long seed) {
    return new SplittableRandom(seed).nextLong() >>> 1;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  /// A rank from zero, by Zipf's law: the n-th comes about 1/n as often as the first.
  int zipf(int ranks) {
    return (int) Math.exp(random.nextDouble() * Math.log(ranks + 1.0)) - 1;
  }

  String zipf(List<String> values) {
    return values.get(zipf(values.size()));
  }

  /// A rank with a milder skew: the first hundredth of them come a tenth of the time.
  int skewed(int ranks) {
    double share = random.nextDouble();
    return (int) (share * share * ranks);
  }

  /// A log-normal size.
  long around(int median) {
    return (long) (median * Math.exp(random.nextGaussian()));
  }
}
