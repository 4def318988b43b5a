package dev.freshet.loadtests.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The tables of one seed: the same columns in every size and layout.
final class Tables {
  private static final int MAX_ROWS = 100_000;
  private static final List<Term> COLUMNS =
      Stream.concat(
              Stream.of(new Term(Sql.of("id"), Kind.INT, MAX_ROWS)),
              Stream.of(Domain.values()).map(Domain::column))
          .toList();

  private final Dice dice;
  private final List<Relation> relations = new ArrayList<>();
  private final List<Sql> statements = new ArrayList<>();

  Tables(long seed) {
    dice = new Dice(seed);
    listed("vacant", "", 0, 0, 0);
    listed("single", "", 1, 1, 30);
    listed("few", "", 1, 6, 25);
    listed("sparse", "CLUSTER BY k", 3, 4, 75);
    listed("dense", "", 2, 10, 0);
    Relation plain = listed("plain", "", 3, 10, 15);
    listed("ranged", "PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(-50, 100, 20))", 2, 20, 15);
    listed("daily", "PARTITION BY d CLUSTER BY s, k", 3, 30, 10);
    Relation monthly = listed("monthly", "PARTITION BY TIMESTAMP_TRUNC(ts, MONTH)", 2, 140, 10);
    // More rows than a batch, and then more than a row group.
    crossed("batches", "PARTITION BY DATE(ts) CLUSTER BY n", monthly, plain);
    crossed("bulk", dice.chance(50) ? "CLUSTER BY k, d" : "", monthly, monthly);
  }

  List<Relation> relations() {
    return List.copyOf(relations);
  }

  /// The statements that create and fill the tables.
  List<Sql> statements() {
    return List.copyOf(statements);
  }

  private Relation listed(String name, String layout, int inserts, int rowsEach, int nullPercent) {
    Relation table = create(name, layout, (long) inserts * rowsEach);
    for (int insert = 0; insert < inserts; insert++) {
      List<Sql> rows = new ArrayList<>();
      for (int row = 0; row < rowsEach; row++) {
        List<Sql> cells =
            Stream.of(Domain.values()).map(domain -> domain.cell(dice, nullPercent)).toList();
        Sql id = Sql.of(String.valueOf(insert * rowsEach + row));
        rows.add(Sql.of("($0, $1)", id, Sql.join(", ", cells)));
      }
      statements.add(Sql.of("INSERT INTO $0 VALUES $1", table.sql(), Sql.join(", ", rows)));
    }
    return table;
  }

  /// A row for each pair of rows, with each column from one side or the other.
  private void crossed(String name, String layout, Relation left, Relation right) {
    Relation table = create(name, layout, left.rows() * right.rows());
    List<Sql> cells =
        Stream.of(Domain.values())
            .map(domain -> Sql.of("$0.$1", dice.word("l", "r"), domain.column().sql()))
            .toList();
    statements.add(
        Sql.of(
            "INSERT INTO $0 SELECT l.id * "
                + right.rows()
                + " + r.id, $1 FROM $2 l CROSS JOIN $3 r",
            table.sql(),
            Sql.join(", ", cells),
            left.sql(),
            right.sql()));
  }

  private Relation create(String name, String layout, long rows) {
    List<Sql> columns =
        COLUMNS.stream()
            .map(column -> Sql.of("$0 $1", column.sql(), column.kind().type()))
            .toList();
    Relation table = new Relation(Sql.of(name), COLUMNS, rows);
    statements.add(
        Sql.of(
            "CREATE TABLE $0 ($1) $2", table.sql(), Sql.join(", ", columns), new Sql(layout, "")));
    relations.add(table);
    return table;
  }
}
