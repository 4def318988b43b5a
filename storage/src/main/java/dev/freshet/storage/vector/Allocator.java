package dev.freshet.storage.vector;

/// Gives arrays of at least the length asked for, with anything in them.
public interface Allocator {
  /// New arrays, for what outlives a batch.
  Allocator HEAP =
      new Allocator() {
        @Override
        public long[] longs(int length) {
          return new long[length];
        }

        @Override
        public double[] doubles(int length) {
          return new double[length];
        }

        @Override
        public int[] ints(int length) {
          return new int[length];
        }

        @Override
        public byte[] bytes(int length) {
          return new byte[length];
        }

        @Override
        public boolean[] booleans(int length) {
          return new boolean[length];
        }
      };

  long[] longs(int length);

  double[] doubles(int length);

  int[] ints(int length);

  byte[] bytes(int length);

  boolean[] booleans(int length);
}
