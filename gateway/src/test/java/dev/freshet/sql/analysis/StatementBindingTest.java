package dev.freshet.sql.analysis;

import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Partitioning.Unit;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ArrayType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementBindingTest {
  private final Shop shop = new Shop();

  @Test
  void bindsATablesDefinition() {
    BoundDefinition.CreateTable table =
        create(
            """
            CREATE TABLE IF NOT EXISTS t (
              a ARRAY<NUMERIC(5, 2)>, b STRUCT<c STRING(3) NOT NULL OPTIONS (description = 'd')>,
              seen TIMESTAMP, n INT)
            PARTITION BY TIMESTAMP_TRUNC(seen, HOUR) CLUSTER BY N, seen
            OPTIONS (labels = [('team', 'da' || 'ta')], expiration_timestamp = NULL)\
            """);
    List<TableColumn> columns = table.layout().columns();

    assertThat(columns.get(0).field())
        .isEqualTo(new Field("a", new ArrayType(NUMERIC), false, 5, 2, List.of(), null));
    assertThat(columns.get(1).field().fields())
        .containsExactly(new Field("c", STRING, true, 3, 0, List.of(), "d"));
    assertThat(table.layout().partitioning()).isEqualTo(new Partitioning.ByTime(2, Unit.HOUR));
    assertThat(table.layout().clustering()).containsExactly(3, 2);
    assertThat(table.metadata().labels()).isEqualTo(Map.of("team", "data"));
    assertThat(table.ifExists()).isEqualTo(BoundDefinition.IfExists.SKIP);
  }

  @Test
  void bindsALoadsLayout() {
    Layout layout =
        Analyzer.layout(
            List.of(Field.of("n", INT64)),
            "RANGE_BUCKET(n, GENERATE_ARRAY(-5, 95, 10))",
            List.of());
    assertThat(layout.partitioning()).isEqualTo(new Partitioning.ByRange(0, -5, 95, 10));
  }

  @Test
  void convertsAQueryToTheDeclaredColumns() {
    Query rows = create("CREATE TABLE t (a NUMERIC, b DATE) AS SELECT 0.1, NULL").query();
    assertThat(Exprs.types(rows.outputs())).containsExactly(NUMERIC, DATE);
  }

  @Test
  void insertsEveryColumnInTheTablesOrder() {
    Query rows =
        ((BoundManipulation.Write)
                shop.run("INSERT cities (id, city) VALUES (1, 'a'), (0.1, DEFAULT)"))
            .query();
    var project = (Relation.Project) rows.root();
    var values = (Relation.Values) project.input();

    assertThat(rows.outputs().subList(0, 2)).isEqualTo(values.columns().reversed());
    assertThat(project.assignments().getLast().value()).isEqualTo(new Literal(null, STRING));
    assertThat(values.rows().getLast())
        .containsExactly(new Literal(new BigDecimal("0.1"), NUMERIC), new Literal(null, STRING));
  }

  @Test
  void viewsFollowTheirTables() {
    shop.run(
        """
        CREATE TABLE t (a INT64, b STRING);
        CREATE VIEW everything AS SELECT * FROM t;
        CREATE VIEW renamed (x, y) AS SELECT * FROM t;
        CREATE OR REPLACE TABLE t (b STRING, a DATE)\
        """);

    assertThat(shop.schema("WITH t AS (SELECT 1) SELECT * FROM everything"))
        .isEqualTo("b STRING, a DATE");
    assertThat(shop.schema("SELECT * FROM renamed")).isEqualTo("x STRING, y DATE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '~',
      textBlock =
          """
          CREATE TABLE t (a INT64, A INT64) -> Duplicate column name A
          CREATE TABLE t (a VARCHAR) -> Type not found: VARCHAR at [1:19]
          CREATE TABLE t (a NUMERIC(40, 2)) -> In NUMERIC(P, 2), P must be between 2 and 31 at [1:19]
          CREATE TABLE t (a TIMESTAMP) PARTITION BY a -> PARTITION BY expression must be
          CREATE TABLE t (a DATE) PARTITION BY DATE_TRUNC(a, HOUR) -> PARTITION BY expression must be
          CREATE TABLE t (a FLOAT64) CLUSTER BY a -> CLUSTER BY does not support column a of type FLOAT64
          CREATE TABLE t AS SELECT 1 -> CREATE TABLE columns must be named, but column 1 has no name
          CREATE TABLE t (a DATE) OPTIONS (kms_key_name = 'k') -> Not implemented: the option kms_key_name
          CREATE SCHEMA s OPTIONS (descripton = 'a') -> Unknown option: descripton; Did you mean description?
          CREATE VIEW v AS SELECT @day AS a -> Query parameters cannot be used in a view at [1:25]
          CREATE VIEW v AS SELECT 1 a; CREATE OR REPLACE VIEW v AS SELECT a FROM v -> View local:shop.v refers to itself
          CREATE VIEW v AS SELECT id FROM cities; CREATE OR REPLACE TABLE cities (a INT64); SELECT * FROM v -> Unrecognized name: id at [1:8] in view local:shop.v, used at [1:97]
          INSERT `a!`.t VALUES (1) -> Invalid dataset
          INSERT cities VALUES ('a', 1) -> Inserted row has wrong column count; Has 2, expected 3 at [1:22]
          INSERT orders (id) VALUES (1.5) -> Value has type FLOAT64 which cannot be inserted into column id, which has type INT64 at [1:28]
          INSERT cities (id) SELECT weight FROM orders -> Query column 1 has type FLOAT64 which cannot be inserted into column id
          INSERT cities (id, ID) VALUES (1, 2) -> INSERT names column ID more than once at [1:20]
          """)
  void saysWhatIsWrong(String script, String message) {
    assertThatThrownBy(() -> shop.run(script)).hasMessageStartingWith(message);
  }

  private BoundDefinition.CreateTable create(String sql) {
    return (BoundDefinition.CreateTable) shop.run(sql);
  }
}
