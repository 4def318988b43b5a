package dev.freshet.storage.upkeep;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.StoreKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The pieces of one version of a table, and which of them to rewrite. Each rule gives one step's
/// worth, or nothing.
final class Survey {
  private static final double DEAD_SHARE = 1.0 / 3;

  /// Partitions that are nearly due go with one that is, or each would make a small file.
  private static final double NEARLY_DEAD_SHARE = 1.0 / 4;

  /// A younger file is probably being emptied already, a partition at a time.
  private static final Duration SPARSE_AFTER = Duration.ofMinutes(5);

  private static final double MAX_SMALL_FILES = 8 * Sizes.FAN_IN;

  /// Short of 1, at which a scan would read twice the rows that it gives.
  private static final double MAX_DEAD_TO_LIVE = 0.75;

  private final Entity.Table table;
  private final Sizes sizes;
  private final List<Piece> stale = new ArrayList<>();

  /// The pieces that follow the table's layout, in the order of their files.
  private final Map<DataFile, List<Piece>> byFile = new LinkedHashMap<>();

  private final Map<String, List<Piece>> byPartition = new TreeMap<>();

  Survey(Entity.Table table, Function<DataFile, Shape> shapes, Sizes sizes) {
    this.table = table;
    this.sizes = sizes;
    for (DataFile file : table.files()) {
      Shape shape = shapes.apply(file);
      List<Piece> pieces = shape.pieces(table.deleted(file));
      if (!shape.follows(table.layout())) {
        stale.addAll(pieces);
        continue;
      }
      byFile.put(file, pieces);
      for (Piece piece : pieces) {
        byPartition.computeIfAbsent(piece.partition(), _ -> new ArrayList<>()).add(piece);
      }
    }
  }

  Entity.Table table() {
    return table;
  }

  /// Rows that were written under another partitioning or clustering.
  List<Piece> stale() {
    return fill(Stream.of(stale));
  }

  /// The small files of the lowest tier that has enough of them.
  List<Piece> smallFiles() {
    return smallFilesBut(Set.of());
  }

  List<Piece> smallFilesBut(Set<DataFile> spared) {
    Map<Integer, List<DataFile>> tiers =
        mergeableFiles()
            .filter(file -> !spared.contains(file))
            .collect(groupingBy(file -> sizes.tier(weight(file)), TreeMap::new, toList()));
    return tiers.values().stream()
        .filter(files -> files.size() >= Sizes.FAN_IN)
        .findFirst()
        .map(files -> fill(files.stream().map(byFile::get)))
        .orElse(List.of());
  }

  /// The partitions where a third of what a rewrite would read is dead, worst first.
  List<Piece> deadRows() {
    Predicate<Piece> worthTaking =
        piece -> isSmall(piece) || deadShare(List.of(piece)) >= DEAD_SHARE;
    List<List<Piece>> nearlyDue =
        byPartition.values().stream()
            .map(pieces -> pieces.stream().filter(worthTaking).toList())
            .filter(pieces -> deadShare(pieces) >= NEARLY_DEAD_SHARE)
            .sorted(comparingDouble(Survey::deadShare).reversed())
            .toList();
    long due =
        nearlyDue.stream().filter(it -> deadShare(it) >= DEAD_SHARE).mapToLong(Piece::dead).sum();
    if (due < sizes.leastDead()) {
      return List.of();
    }
    // Where a partition takes several steps, the first must not be spent on its clean pieces.
    return fill(nearlyDue.stream().map(it -> sorted(it, piece -> piece.dead() > 0)));
  }

  /// The small pieces that large files have, where a partition has enough of one tier.
  List<Piece> smallPieces() {
    return fill(
        byPartition.values().stream()
            .flatMap(this::tiersInLargeFiles)
            .filter(tier -> tier.size() >= Sizes.FAN_IN));
  }

  /// What is left of files that are mostly dead, since only a whole file gives its space back.
  List<Piece> sparseFiles(long nowMillis) {
    long begunBefore = nowMillis - SPARSE_AFTER.toMillis();
    return fill(
        byFile.keySet().stream()
            .filter(file -> table.deleted(file).count() >= sizes.leastDead())
            .filter(file -> deletedShare(file) >= 1 - DEAD_SHARE)
            .filter(file -> StoreKeys.begunMillis(file.key()).orElse(0) < begunBefore)
            .map(byFile::get));
  }

  /// Whatever can be improved at all, so long as the step takes something out of one of `files`.
  /// Rows that keep arriving thus cannot keep it going.
  List<Piece> improvable(Set<DataFile> files) {
    boolean manySmallFiles = mergeableFiles().count() > 1;
    Predicate<Piece> flawed =
        piece ->
            piece.dead() > 0
                || deletedShare(piece.file()) >= DEAD_SHARE
                || (manySmallFiles && isSmall(piece.file()));
    Predicate<Piece> wanted = piece -> files.contains(piece.file());
    return fill(
        byPartition.values().stream()
            .map(pieces -> pieces.stream().filter(flawed.or(this::isSmall)).toList())
            .filter(pieces -> pieces.size() > 1 || pieces.stream().anyMatch(flawed))
            .filter(pieces -> pieces.stream().anyMatch(wanted))
            .map(pieces -> sorted(pieces, wanted)));
  }

  /// How far compaction is behind, where 1 is too far. Only changes by key make dead rows steadily,
  /// and a large DELETE is no reason to slow other writers.
  double backlog() {
    double files = mergeableFiles().count() / MAX_SMALL_FILES;
    if (table.layout().primaryKey().isEmpty()) {
      return files;
    }
    long dead = byFile.values().stream().mapToLong(Piece::dead).sum();
    long live = byFile.values().stream().mapToLong(Piece::live).sum();
    return Math.max(files, dead / (MAX_DEAD_TO_LIVE * (live + sizes.fullPiece())));
  }

  private Stream<DataFile> mergeableFiles() {
    return byFile.values().stream()
        .map(pieces -> pieces.getFirst().shape())
        .filter(shape -> isSmall(shape.file()) && !shape.settled())
        .map(Shape::file);
  }

  private Stream<List<Piece>> tiersInLargeFiles(List<Piece> partition) {
    return partition.stream()
        .filter(piece -> isSmall(piece) && !piece.shape().settled() && !isSmall(piece.file()))
        .collect(groupingBy(piece -> sizes.tier(piece.weight()), TreeMap::new, toList()))
        .values()
        .stream();
  }

  /// Whole groups while they fit in a step, or else as much of the first as does.
  private List<Piece> fill(Stream<List<Piece>> groups) {
    List<Piece> step = new ArrayList<>();
    long room = sizes.step();
    for (var next = groups.iterator(); next.hasNext(); ) {
      List<Piece> group = next.next();
      if (!step.isEmpty() && Piece.weight(group) > room) {
        break;
      }
      for (Piece piece : group) {
        if (room <= 0) {
          return step;
        }
        step.add(piece);
        room -= piece.weight();
      }
    }
    return step;
  }

  private static List<Piece> sorted(List<Piece> pieces, Predicate<Piece> first) {
    return Stream.concat(pieces.stream().filter(first), pieces.stream().filter(first.negate()))
        .toList();
  }

  private boolean isSmall(Piece piece) {
    return piece.weight() < sizes.fullPiece();
  }

  private boolean isSmall(DataFile file) {
    return weight(file) < sizes.fullFile();
  }

  private static long weight(DataFile file) {
    return Shape.weigh(file, file.rows());
  }

  private double deletedShare(DataFile file) {
    return (double) table.deleted(file).count() / file.rows();
  }

  private static double deadShare(List<Piece> pieces) {
    long dead = Piece.dead(pieces);
    return dead == 0 ? 0 : (double) dead / (dead + Piece.live(pieces));
  }
}
