package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.client.ApiClient;
import dev.freshet.cli.display.Screen;
import dev.freshet.server.Node;
import dev.freshet.server.NodeOptions;
import dev.freshet.server.StoreOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The commands, against a node in this process.
class CommandsTest {
  @TempDir static Path folder;
  private static Node node;

  private record Outcome(int status, String out, String err) {}

  @BeforeAll
  static void start() {
    Path store = folder.resolve("store");
    node =
        Node.start(
                new NodeOptions(
                    new StoreOptions.Directory(store),
                    "127.0.0.1",
                    0,
                    2,
                    512 << 20,
                    folder.resolve("spill"),
                    List.of(),
                    null,
                    true))
            .await();
  }

  @AfterAll
  static void stop() {
    node.close().await();
  }

  private static Outcome run(String input, String... arguments) {
    return run(Map.of(), input, arguments);
  }

  private static Outcome run(Map<String, String> environment, String input, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Freshet freshet =
        new Freshet(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new Screen(new PrintWriter(out), () -> 0),
            new Screen(new PrintWriter(err), () -> 0));
    return new Outcome(freshet.run(environment, arguments), out.toString(), err.toString());
  }

  private static Outcome client(String... arguments) {
    Stream<String> url = Stream.of("--url", node.address().toString());
    return run("", Stream.concat(Stream.of(arguments), url).toArray(String[]::new));
  }

  private static String rows(String sql) {
    Outcome outcome = client("query", "--format", "csv", sql);
    assertThat(outcome.err()).isEmpty();
    return outcome.out().substring(outcome.out().indexOf('\n') + 1).strip();
  }

  private static String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  @Test
  void queriesFromStandardInput() {
    assertThat(
            run("\uFEFFSELECT 'é' AS s", "query", "--url", node.address() + "/", "--format=json"))
        .isEqualTo(new Outcome(0, "[\n{\"s\":\"é\"}\n]\n", ""));
  }

  @Test
  void reportsWrongSqlWithItsPlace() {
    assertThat(client("query", "SELECT\n  nope"))
        .isEqualTo(new Outcome(1, "", "Error: Unrecognized name: nope at [2:3]\n"));
  }

  @Test
  void createsAppendsAndReplaces() throws IOException {
    String first = file("first.csv", "id,seen\n1,2026-01-31 10:00");
    String second = file("second.csv", "Seen;ID\n2026-02-01;2\n");
    assertThat(
            client("load", "shop.t", first, second, "--partition-by", "seen", "--cluster-by", "id"))
        .isEqualTo(
            new Outcome(0, "Loaded 2 rows into shop.t\nColumns: id INT64, seen TIMESTAMP\n", ""));
    assertThat(client("load", "shop.t", second).status()).isZero();
    assertThat(rows("SELECT COUNT(*), SUM(id) FROM shop.t")).isEqualTo("3,5");
    assertThat(client("load", "shop.t", "--replace", first).status()).isZero();
    assertThat(rows("SELECT * FROM shop.t")).isEqualTo("1,2026-01-31T10:00:00Z");
  }

  @Test
  void notesAValueThatMadeAColumnText() throws IOException {
    String zips = file("zips.csv", "zip\n10001\n00501\n");
    assertThat(client("load", "shop.zips", zips).err())
        .isEqualTo("Note: zip is STRING so as to keep \"00501\" (" + zips + ", line 3)\n");
  }

  @Test
  void commitsNoFileIfOneHasABadRow() throws IOException {
    rows("CREATE SCHEMA strict; CREATE TABLE strict.t (n INT64)");
    String good = file("good.csv", "n\n" + "1234567\n".repeat(1_100_000));
    String bad = file("bad.csv", "n\n1\ntwo\n");
    assertThat(client("load", "strict.t", good, bad))
        .isEqualTo(
            new Outcome(
                1, "", "Error: " + bad + ", line 3, column n: \"two\" is not a valid INT64\n"));
    assertThat(rows("SELECT COUNT(*) FROM strict.t")).isEqualTo("0");
    assertThat(client("load", "strict.t", good).out()).startsWith("Loaded 1,100,000 rows");
    assertThat(rows("SELECT SUM(n) FROM strict.t")).isEqualTo("1358023700000");
  }

  @Test
  void passesOnHowToReadAFile() throws IOException {
    Path latin = folder.resolve("latin.csv");
    Files.writeString(latin, "note\n\"Zoë:1,234:03/04/2025:-\n", ISO_8859_1);
    assertThat(client("load", "shop.latin", latin.toString()).status()).isOne();
    String flags =
        "--encoding=latin1 --skip-rows=1 --no-header --delimiter=: --quote= --null-marker=-"
            + " --decimal-separator=comma --date-order=dmy";
    Stream<String> command = Stream.of("load", "shop.latin", latin.toString());
    assertThat(
            client(Stream.concat(command, Stream.of(flags.split(" "))).toArray(String[]::new))
                .err())
        .isEmpty();
    assertThat(rows("SELECT * FROM shop.latin")).isEqualTo("\"\"\"Zoë\",1.234,2025-04-03,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serve --store gs://bucket/x      | 1 | Not implemented: a store at gs://
          serve --store s3:/bucket         | 1 | s3://bucket/prefix, not s3:/bucket
          serve --store x --s3-region r    | 1 | need a bucket
          serve --cache-size lots          | 2 | not a size
          serve --store x --ephemeral      | 1 | cannot be used together
          serve --port 70000               | 1 | --port must be from 0 to 65535
          serve --role worker              | 1 | --role needs a cluster
          serve --bus-port 5801            | 1 | --bus flag needs a cluster
          serve --join x:1 --bus-key k     | 1 | all of --bus-cert, --bus-key and --bus-ca
          serve --join x:1 --cluster-host 0.0.0.0 | 1 | accept that with --no-bus-tls
          serve --init missing.sql         | 1 | Cannot read missing.sql: no such file
          serve --memory lots              | 2 | not a size such as
          serve --memory 64M               | 2 | too little
          demo --role worker               | 1 | --role worker cannot
          load orders x.csv                | 1 | DATASET.TABLE
          load shop.orders missing.csv     | 1 | Cannot read missing.csv: no such file
          query                            | 1 | No SQL
          query --url ftp://x 1            | 1 | is not an address
          quer                             | 2 | freshet query
          """)
  void explainsAMistake(String arguments, int status, String message) {
    Outcome outcome = run("", arguments.split(" "));
    assertThat(outcome.err()).contains(message);
    assertThat(outcome.status()).isEqualTo(status);
  }

  @Test
  void takesFlagsFromTheEnvironmentUnlessTheyAreGiven() {
    var environment = Map.of("FRESHET_URL", node.address().toString(), "FRESHET_FORMAT", "csv");
    assertThat(run(environment, "", "query", "SELECT 1 a").out().lines()).containsExactly("a", "1");
    assertThat(run(environment, "", "query", "--format=json", "SELECT 1 a").out()).startsWith("[");
    assertThat(run(Map.of("FRESHET_PORT", "tcp://x"), "", "serve").err())
        .contains("is not an int", "from the variable FRESHET_PORT");
  }

  @Test
  void generatesAShopAndLeavesExistingTablesAlone() throws IOException {
    node.runScript(DemoCommand.script()).await();
    assertThat(
            rows(
                """
                SELECT COUNT(*) > 2000000, COUNT(DISTINCT DATE(event_time)), MIN(DATE(event_time)),
                  COUNTIF(DATE(event_time) < signed_up)
                FROM demo.events JOIN demo.customers USING (customer_id)
                """))
        .isEqualTo("true,365,2025-01-01,0");
    assertThat(
            rows(
                "SELECT DATE(event_time) FROM demo.events GROUP BY 1 ORDER BY COUNT(*) DESC LIMIT"
                    + " 1"))
        .isEqualTo("2025-11-28");
    assertThat(rows("SELECT COUNT(DISTINCT order_id) = COUNT(*), MIN(amount) > 0 FROM demo.orders"))
        .isEqualTo("true,true");
    String revenue = rows("SELECT SUM(amount) FROM demo.orders");
    node.runScript(DemoCommand.script()).await();
    assertThat(rows("SELECT SUM(amount) FROM demo.orders")).isEqualTo(revenue);
    keepsOrdersChangingInItsOwnTableOnly();
  }

  private static void keepsOrdersChangingInItsOwnTableOnly() {
    DemoOrders orders = new DemoOrders(new ApiClient(node.address(), "local", null), new Random(1));
    assertThat(orders.ownsTable()).isTrue();
    for (int commit = 0; commit < 3; commit++) {
      orders.send();
    }
    assertThat(
            rows(
                "SELECT COUNT(*), MAX(order_id) - MIN(order_id) + 1, MIN(order_id) > 1 FROM"
                    + " demo.live_orders"))
        .isEqualTo("%1$s,%1$s,true".formatted(DemoOrders.OPEN_ORDERS));
    node.runScript("CREATE OR REPLACE TABLE demo.live_orders (order_id INT64)").await();
    assertThat(orders.ownsTable()).isFalse();
  }
}
