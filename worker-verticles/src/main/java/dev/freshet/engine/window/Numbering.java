package dev.freshet.engine.window;

import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.LongVector;

/// The functions of a row's place in its partition.
final class Numbering {
  private Numbering() {}

  private interface WholeNumber {
    long of(Page page, int row);
  }

  private interface Share {
    double of(Page page, int row);
  }

  static PageFunction rowNumber(Site site) {
    return whole(site, (page, row) -> place(page, row) + 1);
  }

  static PageFunction rank(Site site) {
    return whole(site, (page, row) -> beforePeers(page, row) + 1);
  }

  static PageFunction denseRank(Site site) {
    long[] rank = {0};
    return whole(
        site,
        (page, row) -> {
          if (page.peers().starts()[row] == page.first() + row) {
            rank[0] = place(page, row) == 0 ? 1 : rank[0] + 1;
          }
          return rank[0];
        });
  }

  /// The first buckets take a row more than the others.
  static PageFunction ntile(Site site) {
    long buckets = site.number().longValue();
    return whole(
        site,
        (page, row) -> {
          long small = size(page, row) / buckets;
          long larger = size(page, row) % buckets;
          long place = place(page, row);
          return 1
              + (place < larger * (small + 1) ? place / (small + 1) : (place - larger) / small);
        });
  }

  static PageFunction percentRank(Site site) {
    return share(
        site, (page, row) -> (double) beforePeers(page, row) / Math.max(1, size(page, row) - 1));
  }

  static PageFunction cumulativeShare(Site site) {
    return share(
        site,
        (page, row) ->
            (double) (page.peers().ends()[row] - page.partitions().starts()[row])
                / size(page, row));
  }

  private static long place(Page page, int row) {
    return page.first() + row - page.partitions().starts()[row];
  }

  private static long beforePeers(Page page, int row) {
    return page.peers().starts()[row] - page.partitions().starts()[row];
  }

  private static long size(Page page, int row) {
    return page.partitions().ends()[row] - page.partitions().starts()[row];
  }

  private static PageFunction whole(Site site, WholeNumber number) {
    long[] values = new long[site.tape().pageRows()];
    return page -> {
      for (int row = 0; row < page.size(); row++) {
        values[row] = number.of(page, row);
      }
      return new LongVector(INT64, page.size(), values, null);
    };
  }

  private static PageFunction share(Site site, Share share) {
    double[] values = new double[site.tape().pageRows()];
    return page -> {
      for (int row = 0; row < page.size(); row++) {
        values[row] = share.of(page, row);
      }
      return new DoubleVector(page.size(), values, null);
    };
  }
}
