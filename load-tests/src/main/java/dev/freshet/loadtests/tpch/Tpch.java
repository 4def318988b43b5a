package dev.freshet.loadtests.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.freshet.loadtests.benchmark.Workload;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/// TPC-H's tables, from Trino's generator, and its queries with their validation parameters.
///
/// @param scale the scale factor: 1 is six million line items
public record Tpch(BigDecimal scale) implements Workload {
  private static final int QUERIES = 22;

  @Override
  public String name() {
    return "tpch_sf" + scale.stripTrailingZeros().toPlainString().replace('.', '_');
  }

  @Override
  public List<Table> tables() {
    return TpchTable.getTables().stream().map(this::table).toList();
  }

  @Override
  public List<Query> queries() throws IOException {
    // The specification scales this one parameter, of Q11.
    BigDecimal fraction = new BigDecimal("0.0001").divide(scale, 7, RoundingMode.HALF_UP);
    List<Query> queries = new ArrayList<>();
    for (int number = 1; number <= QUERIES; number++) {
      try (InputStream file = Tpch.class.getResourceAsStream("q" + number + ".sql")) {
        String sql = new String(requireNonNull(file).readAllBytes(), UTF_8);
        queries.add(new Query(number, sql.replace("@fraction", fraction.toPlainString())));
      }
    }
    return queries;
  }

  private Table table(TpchTable<?> table) {
    String columns =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + type(column) + " NOT NULL")
            .collect(joining(", "));
    return new Table(table.getTableName(), columns, file -> write(table, file));
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER, INTEGER -> "INT64";
      case DOUBLE -> "NUMERIC(15,2)";
      case DATE -> "DATE";
      case VARCHAR -> "STRING";
    };
  }

  private <E extends TpchEntity> void write(TpchTable<E> table, Path file) throws IOException {
    List<TpchColumn<E>> columns = table.getColumns();
    try (Writer csv = Files.newBufferedWriter(file)) {
      csv.write(columns.stream().map(TpchColumn::getColumnName).collect(joining(",", "", "\n")));
      for (E row : table.createGenerator(scale.doubleValue(), 1, 1)) {
        csv.write(
            columns.stream().map(column -> cell(column, row)).collect(joining(",", "", "\n")));
      }
    }
  }

  private static <E extends TpchEntity> String cell(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Long.toString(column.getIdentifier(row));
      case INTEGER -> Integer.toString(column.getInteger(row));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2).toString();
      case DATE -> LocalDate.ofEpochDay(column.getDate(row)).toString();
      // The generator's text has commas, but never a quote.
      case VARCHAR -> '"' + column.getString(row) + '"';
    };
  }
}
