package dev.freshet.storage.upkeep;

import dev.freshet.storage.table.DataFile;
import java.util.List;

/// Positions of one partition in one file: what a scan reads as a split, and compaction moves
/// whole.
record Piece(Shape shape, String partition, int from, int to, int live) {
  DataFile file() {
    return shape.file();
  }

  int dead() {
    return to - from - live;
  }

  long weight() {
    return Shape.weigh(file(), live);
  }

  static long weight(List<Piece> pieces) {
    return pieces.stream().mapToLong(Piece::weight).sum();
  }

  static long dead(List<Piece> pieces) {
    return pieces.stream().mapToLong(Piece::dead).sum();
  }

  static long live(List<Piece> pieces) {
    return pieces.stream().mapToLong(Piece::live).sum();
  }
}
