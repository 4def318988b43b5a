package dev.freshet.storage.table;

/// Where a row lies, as one long: the index of its file in some list, and its position in the file.
public final class RowAddress {
  private RowAddress() {}

  public static long of(int file, int position) {
    return ((long) file << Integer.SIZE) | position;
  }

  public static int file(long address) {
    return (int) (address >>> Integer.SIZE);
  }

  public static int position(long address) {
    return (int) address;
  }
}
