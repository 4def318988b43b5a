package dev.freshet.storage.vector;

/// One column of an ORDER BY. In a logical plan `column` is a column's id, elsewhere its position.
public record SortKey(int column, boolean descending, boolean nullsFirst) {
  public static SortKey ascending(int column) {
    return new SortKey(column, false, true);
  }

  /// Orders two rows of this key's column.
  public int compare(FlatVector left, int leftRow, FlatVector right, int rightRow) {
    boolean leftIsNull = left.isNull(leftRow);
    boolean rightIsNull = right.isNull(rightRow);
    if (leftIsNull || rightIsNull) {
      return leftIsNull == rightIsNull ? 0 : (leftIsNull == nullsFirst ? -1 : 1);
    }
    return Integer.signum(left.compareValues(leftRow, right, rightRow)) * (descending ? -1 : 1);
  }
}
