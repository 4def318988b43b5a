package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.FunctionCall;
import dev.freshet.sql.syntax.SqlExpression.IntegerLiteral;
import dev.freshet.sql.syntax.SqlExpression.Name;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.SchemaChanges;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Checks a table's columns, and binds its PARTITION BY and CLUSTER BY to them.
final class Layouts {

  private static final int MAX_CLUSTERING_COLUMNS = 4;
  private static final Set<Type> CLUSTERABLE =
      Set.of(BOOL, INT64, NUMERIC, ScalarType.BIGNUMERIC, STRING, DATE, DATETIME, TIMESTAMP);
  private static final Set<String> TRUNCATIONS =
      Set.of("DATE_TRUNC", "DATETIME_TRUNC", "TIMESTAMP_TRUNC");

  private final List<TableColumn> columns;

  private Layouts(List<TableColumn> columns) {
    this.columns = columns;
  }

  static Layout of(
      List<Field> fields, @Nullable SqlExpression partitionBy, List<Identifier> clusterBy) {
    if (fields.isEmpty()) {
      throw invalidQuery("A table must have at least one column");
    }
    checkColumns(fields);
    List<TableColumn> columns =
        IntStream.range(0, fields.size()).mapToObj(i -> new TableColumn(i, fields.get(i))).toList();
    return arrange(new Layout(columns, null, List.of()), partitionBy, clusterBy);
  }

  /// The layout with the clauses that are given in place of its own.
  static Layout arrange(
      Layout layout, @Nullable SqlExpression partitionBy, List<Identifier> clusterBy) {
    Layouts table = new Layouts(layout.columns());
    return layout
        .withPartitioning(
            partitionBy == null ? layout.partitioning() : table.partitioning(partitionBy))
        .withClustering(clusterBy.isEmpty() ? layout.clustering() : table.clustering(clusterBy));
  }

  static Layout withPrimaryKey(Layout layout, List<Identifier> names) {
    List<TableColumn> key = select(layout.columns(), names, "PRIMARY KEY");
    SchemaChanges.checkPrimaryKey(key);
    return layout.withPrimaryKey(key.stream().map(TableColumn::id).toList());
  }

  static void checkColumns(List<Field> fields) {
    checkNames(
        fields.stream().map(field -> new StructType.Field(field.name(), field.type())).toList());
  }

  /// The columns that a clause lists, each once.
  static List<TableColumn> select(
      List<TableColumn> columns, List<Identifier> names, String clause) {
    Set<TableColumn> selected = new LinkedHashSet<>();
    for (Identifier name : names) {
      if (!selected.add(find(columns, name))) {
        throw invalidQuery(clause + " names column " + name + " more than once")
            .at(name.position());
      }
    }
    return List.copyOf(selected);
  }

  static TableColumn find(List<TableColumn> columns, Identifier name) {
    for (TableColumn column : columns) {
      if (name.is(column.name())) {
        return column;
      }
    }
    String hint = Spelling.suggestion(name.text(), columns.stream().map(TableColumn::name));
    throw invalidQuery("Unrecognized name: " + name + hint).at(name.position());
  }

  private static void checkNames(List<StructType.Field> fields) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (StructType.Field field : fields) {
      if (!seen.add(field.name())) {
        throw invalidQuery("Duplicate column name " + field.name());
      }
      Type type = field.type() instanceof ArrayType(Type element) ? element : field.type();
      if (type instanceof StructType(List<StructType.Field> parts)) {
        if (parts.isEmpty()) {
          throw invalidQuery("Column " + field.name() + " is a STRUCT with no fields");
        }
        checkNames(parts);
      }
    }
  }

  private List<Integer> clustering(List<Identifier> names) {
    if (names.size() > MAX_CLUSTERING_COLUMNS) {
      throw invalidQuery("CLUSTER BY takes at most " + MAX_CLUSTERING_COLUMNS + " columns")
          .at(names.get(MAX_CLUSTERING_COLUMNS).position());
    }
    for (Identifier name : names) {
      Type type = find(columns, name).type();
      if (!CLUSTERABLE.contains(type)) {
        throw invalidQuery("CLUSTER BY does not support column " + name + " of type " + type)
            .at(name.position());
      }
    }
    return select(columns, names, "CLUSTER BY").stream().map(TableColumn::id).toList();
  }

  private Partitioning partitioning(SqlExpression expression) {
    Optional<Partitioning> partitioning =
        switch (expression) {
          case Name name when name.text().equalsIgnoreCase("_PARTITIONDATE") ->
              Optional.of(
                  new Partitioning.ByTime(Partitioning.INGESTION_TIME, Partitioning.Unit.DAY));
          case Name name ->
              Optional.of(column(name))
                  .filter(column -> column.type() == DATE)
                  .map(column -> new Partitioning.ByTime(column.id(), Partitioning.Unit.DAY));
          case FunctionCall call
              when !call.arguments().isEmpty()
                  && call.arguments().getFirst() instanceof Name name ->
              byFunction(nameOf(call), column(name), call.arguments());
          default -> Optional.empty();
        };
    return partitioning.orElseThrow(
        () ->
            invalidQuery(
                    "PARTITION BY expression must be _PARTITIONDATE, a DATE column,"
                        + " DATE(<timestamp_column>), DATE(<datetime_column>),"
                        + " DATE_TRUNC(<date_column>, DAY/MONTH/YEAR),"
                        + " DATETIME_TRUNC(<datetime_column>, HOUR/DAY/MONTH/YEAR),"
                        + " TIMESTAMP_TRUNC(<timestamp_column>, HOUR/DAY/MONTH/YEAR), or"
                        + " RANGE_BUCKET(<int64_column>, GENERATE_ARRAY(<start>, <end>[,"
                        + " <interval>]))")
                .at(expression.position()));
  }

  private static Optional<Partitioning> byFunction(
      String function, TableColumn column, List<SqlExpression> arguments) {
    boolean hasTime = column.type() == TIMESTAMP || column.type() == DATETIME;
    if (function.equals("DATE") && arguments.size() == 1 && hasTime) {
      return Optional.of(new Partitioning.ByTime(column.id(), Partitioning.Unit.DAY));
    }
    if (arguments.size() != 2) {
      return Optional.empty();
    }
    if (TRUNCATIONS.contains(function)
        && (hasTime || column.type() == DATE)
        && arguments.getLast() instanceof Name part) {
      return Arrays.stream(Partitioning.Unit.values())
          .filter(unit -> unit.name().equalsIgnoreCase(part.text()))
          .filter(unit -> hasTime || unit != Partitioning.Unit.HOUR)
          .findFirst()
          .map(unit -> new Partitioning.ByTime(column.id(), unit));
    }
    if (function.equals("RANGE_BUCKET")
        && column.type() == INT64
        && arguments.getLast() instanceof FunctionCall bounds
        && nameOf(bounds).equals("GENERATE_ARRAY")) {
      return byRange(column, bounds);
    }
    return Optional.empty();
  }

  private static Optional<Partitioning> byRange(TableColumn column, FunctionCall bounds) {
    List<Long> numbers = new ArrayList<>();
    for (SqlExpression argument : bounds.arguments()) {
      if (!(argument instanceof IntegerLiteral number)) {
        return Optional.empty();
      }
      numbers.add(number.value());
    }
    if (numbers.size() != 2 && numbers.size() != 3) {
      return Optional.empty();
    }
    long interval = numbers.size() == 3 ? numbers.get(2) : 1;
    if (numbers.get(0) >= numbers.get(1) || interval <= 0) {
      throw invalidQuery("A partition range needs a start below its end, and an interval above 0")
          .at(bounds.position());
    }
    return Optional.of(
        new Partitioning.ByRange(column.id(), numbers.get(0), numbers.get(1), interval));
  }

  private TableColumn column(Name name) {
    Identifier identifier = new Identifier(name.position(), name.text());
    return identifier.is(HiddenColumns.INGESTION_TIME.name())
        ? HiddenColumns.INGESTION_TIME
        : find(columns, identifier);
  }

  private static String nameOf(FunctionCall call) {
    return String.join(".", call.name()).toUpperCase(Locale.ROOT);
  }
}
