package dev.freshet.loadtests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeClientIT extends WithServer {
  /// Goes on from the manual's snippet.
  private static final String MORE =
      """
      const show = (...values) => console.log(JSON.stringify(values));

      const [events] = await dataset.createTable("events", {
        schema: "id:INTEGER,at:TIMESTAMP",
        timePartitioning: { type: "DAY", field: "at" },
        clustering: { fields: ["id"] },
      });
      const [load] = await events.load("events.csv", { skipLeadingRows: 1 });
      show(load.status.state, load.statistics.load.outputRows);
      const [day] = await dataset.table("events$20260201").getRows();
      show(day.map((row) => [row.id, row.at.value]));

      const [job] = await bigquery.createQueryJob({
        query: "SELECT n FROM UNNEST(GENERATE_ARRAY(1, ?)) n ORDER BY n",
        params: [2500],
        types: ["INT64"],
      });
      let next = { maxResults: 1000, autoPaginate: false };
      while (next) {
        const [page, more] = await job.getQueryResults(next);
        show(page[0].n, page.at(-1).n);
        next = more;
      }

      const [[typed]] = await bigquery.query({
        query: "SELECT b'hi' b, @list l, @point p, NUMERIC '1.25' n, DATE '2026-01-31' d",
        params: { list: [1.5, 2.5], point: { x: 1, on: true } },
      });
      show(typed.b.toString(), typed.l, typed.p, typed.n, typed.d.value);

      await events.insert({ id: "x" }).catch((e) => show(e.name, e.errors[0].errors[0].reason));
      await events.setMetadata({ description: "What happened" });
      await events.copy(dataset.table("backup"));
      await dataset.createTable("ids", { view: "SELECT id FROM js.events" });
      const [{ description, numRows }] = await events.getMetadata();
      show(description, numRows, await dataset.table("absent").exists());
      const [tables] = await dataset.getTables();
      show(tables.map((table) => `${table.id} ${table.metadata.type}`));
      await dataset.delete({ force: true });

      // With this variable, the client leaves out the routes' prefix.
      process.env.BIGQUERY_EMULATOR_HOST = bigquery.apiEndpoint;
      const bare = new BigQuery({ projectId: "local", authClient: new PassThroughClient() });
      show(await bare.dataset("js").exists(), (await bare.query("SELECT 1 one"))[0]);
      """;

  @Test
  void loadsQueriesAndPages(@TempDir Path home) throws Exception {
    Path modules =
        Files.createSymbolicLink(
            home.resolve("node_modules"), installed("node-client/node_modules"));
    Files.writeString(
        home.resolve("events.csv"), "id,at\n1,2026-01-31 23:59:59\n2,2026-02-01 00:00:00.25\n");
    Path program = Files.writeString(home.resolve("main.mjs"), snippet("Node", "js") + MORE);

    String output = run(home, Map.of(), "node", "--no-deprecation", program);
    Files.delete(modules); // JUnit warns of a link that it has to delete.

    assertThat(output)
        .isEqualTo(
            """
            [ { city: 'Oslo', total: 7 } ]
            ["DONE","2"]
            [[[2,"2026-02-01T00:00:00.250Z"]]]
            [1,1000]
            [1001,2000]
            [2001,2500]
            ["hi",[1.5,2.5],{"x":1,"on":true},"1.25","2026-01-31"]
            ["PartialFailureError","invalid"]
            ["What happened","2",[false]]
            [["backup TABLE","events TABLE","ids VIEW","trips TABLE"]]
            [[false],[{"one":1}]]
            """);
  }
}
