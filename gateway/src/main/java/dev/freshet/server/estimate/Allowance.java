package dev.freshet.server.estimate;

import dev.freshet.storage.table.TableColumn;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/// How far a total may lie beyond its textbook bounds, because the unread splits hold something
/// that the sample has seen nothing like. NaN if their statistics do not tell.
///
/// One outsize value may fall in any group, so every group is widened by the whole of it. A burst
/// of many rows is shared among the groups as the total so far is.
///
/// @param least the least unread value, or zero if that is less
/// @param greatest the greatest, likewise
/// @param shortfall how far the unread splits' sums may fall below those of the splits read
/// @param excess how far they may rise above them
/// @param magnitude the size of the total so far, over all groups
record Allowance(double least, double greatest, double shortfall, double excess, double magnitude) {
  static Allowance of(
      List<Extent> addends,
      Set<TableColumn> conditions,
      SplitStatistics statistics,
      BitSet read,
      double magnitude) {
    Span usual = Span.of(addends, read);
    double usualSize = Math.max(Math.abs(usual.leastMean), Math.abs(usual.greatestMean));
    double[] strangeness = strangeness(conditions, statistics, read);
    double least = 0;
    double greatest = 0;
    double shortfall = 0;
    double excess = 0;
    for (int split = read.nextClearBit(0);
        split < addends.size();
        split = read.nextClearBit(split + 1)) {
      Extent addend = addends.get(split);
      double unforeseen = strangeness[split] * usualSize;
      least = Math.min(least, addend.low());
      greatest = Math.max(greatest, addend.high());
      shortfall +=
          statistics.rows(split) * (Math.max(0, usual.leastMean - addend.mean()) + unforeseen);
      excess +=
          statistics.rows(split) * (Math.max(0, addend.mean() - usual.greatestMean) + unforeseen);
    }
    return new Allowance(least, greatest, shortfall, excess, magnitude);
  }

  /// For each split, from 0 to 1, how unlike those read it is in a number that picks the rows. In a
  /// strange one, any share of the rows may be picked.
  private static double[] strangeness(
      Set<TableColumn> conditions, SplitStatistics statistics, BitSet read) {
    double[] strangeness = new double[statistics.size()];
    for (TableColumn column : conditions) {
      List<Extent> extents = statistics.extents(column);
      Span usual = Span.of(extents, read);
      for (int split = 0; split < strangeness.length; split++) {
        double mean = extents.get(split).mean();
        double beyond = Math.max(mean - usual.greatestMean, usual.leastMean - mean);
        if (beyond > 0) {
          strangeness[split] = Math.max(strangeness[split], Math.min(1, beyond / usual.width));
        }
      }
    }
    return strangeness;
  }

  /// How much to lower the bound of a group with this total so far.
  double below(double total) {
    return -least + share(total) * shortfall;
  }

  double above(double total) {
    return greatest + share(total) * excess;
  }

  private double share(double total) {
    return Math.abs(total) / magnitude;
  }

  /// The means of the splits read, and the distance from their least value to their greatest.
  private record Span(double leastMean, double greatestMean, double width) {
    static Span of(List<Extent> extents, BitSet read) {
      double leastMean = Double.POSITIVE_INFINITY;
      double greatestMean = Double.NEGATIVE_INFINITY;
      Extent all = extents.get(read.nextSetBit(0));
      for (int split = read.nextSetBit(0); split >= 0; split = read.nextSetBit(split + 1)) {
        leastMean = Math.min(leastMean, extents.get(split).mean());
        greatestMean = Math.max(greatestMean, extents.get(split).mean());
        all = all.or(extents.get(split));
      }
      return new Span(leastMean, greatestMean, all.high() - all.low());
    }
  }
}
