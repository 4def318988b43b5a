package dev.freshet.cli;

import static java.util.Objects.requireNonNull;

import dev.freshet.cli.client.ApiClient;
import dev.freshet.cli.display.Format;
import dev.freshet.cli.display.TerminalText;
import dev.freshet.server.Node;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "demo",
    sortOptions = false,
    sortSynopsis = false,
    description = "Serve a generated shop's data in dataset demo, and stream one query from it.")
final class DemoCommand implements Callable<Integer> {
  private static final String QUERY =
      """
      SELECT country, COUNT(*) AS events, COUNT(DISTINCT customer_id) AS customers,
        ROUND(100 * COUNTIF(event_type = 'purchase') / COUNT(*), 2) AS purchase_percent
      FROM demo.events
      GROUP BY country
      ORDER BY events DESC
      LIMIT 8
      """;

  private final Freshet freshet;

  @Mixin ServerFlags flags = new ServerFlags();

  DemoCommand(Freshet freshet) {
    this.freshet = freshet;
  }

  @Override
  public Integer call() throws IOException {
    flags.requireGateway("The demo");
    String script = script();
    Serving.run(flags, null, node -> show(node, script));
    return ExitCode.OK;
  }

  static String script() throws IOException {
    return Inputs.sql(
        requireNonNull(DemoCommand.class.getResourceAsStream("demo.sql")), "demo.sql");
  }

  private void show(Node node, String script) {
    freshet.out.println(
        "Generating a year of an imaginary shop: demo.events, orders and customers.");
    Serving.await(node.runScript(script));
    freshet.out.println("\n" + QUERY);
    ApiClient client =
        new ApiClient(
            node.address(),
            ClientFlags.DEFAULT_PROJECT,
            flags.access.adminToken(),
            flags.access.certificates);
    try {
      new QueryRunner(client, null, Format.TABLE, freshet.out, freshet.err).run(QUERY);
    } catch (FreshetException failure) {
      // The store may have had a demo.events of the user's own, which was left as it is.
      freshet.report(failure);
    }
    freshet.out.println("\nThe console is at " + node.address() + " until you press Ctrl-C.");
    keepOrdersChanging(client);
  }

  private void keepOrdersChanging(ApiClient client) {
    DemoOrders orders = new DemoOrders(client, new Random());
    try {
      if (orders.ownsTable()) {
        orders.flow();
      }
    } catch (FreshetException failure) {
      freshet.err.println(
          "demo.live_orders no longer changes: " + TerminalText.line(failure.getMessage()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
