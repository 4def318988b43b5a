package dev.freshet.loadtests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PythonStorageIT extends WithServer {
  /// Goes on from the manual's snippet, since importing pandas takes seconds.
  private static final String MORE =
      """
      rows = client.query("SELECT n FROM fast.numbers ORDER BY n DESC").result(page_size=10)
      ordered = rows.to_dataframe(bqstorage_client=storage)["n"]
      print(ordered.tolist() == list(range(300000, 0, -1)), rows.page_number)

      client.query_and_wait('''CREATE TABLE fast.kinds AS
          SELECT TRUE b, 0.5 f, NUMERIC '-1.25' n, BIGNUMERIC '1e30' big, 'é' s, b'hi' raw, DATE '2026-01-31' day,
            TIME '23:59:59.000001' t, DATETIME '2026-01-31 01:02:03' dt, TIMESTAMP '1969-12-31 23:59:59.5' ts,
            [STRUCT(1 AS x, ['p', 'q'] AS ys)] items, STRUCT('Oslo' AS city) place;
          INSERT fast.kinds (b) VALUES (NULL)''')
      by_grpc = client.list_rows("fast.kinds").to_arrow(bqstorage_client=storage)
      by_grpc.validate(full=True)
      by_rest = client.list_rows("fast.kinds").to_arrow(create_bqstorage_client=False)
      print(by_grpc.num_rows, by_grpc.to_pylist() == by_rest.to_pylist())

      from google.cloud.bigquery_storage_v1 import types, writer
      transport = bigquery_storage.BigQueryWriteClient.get_transport_class("grpc")(channel=channel)
      template = types.AppendRowsRequest(write_stream="projects/local/datasets/fast/tables/kinds/_default")
      template.arrow_rows.writer_schema.serialized_schema = by_rest.schema.serialize().to_pybytes()
      stream = writer.AppendRowsStream(bigquery_storage.BigQueryWriteClient(transport=transport), template)
      request = types.AppendRowsRequest()
      request.arrow_rows.rows.serialized_record_batch = by_rest.combine_chunks().to_batches()[0].serialize().to_pybytes()
      stream.send(request).result()
      stream.close()
      print(client.list_rows("fast.kinds").to_arrow(bqstorage_client=storage).to_pylist().count(by_rest.to_pylist()[0]))
      """;

  @Test
  void readsAndWritesArrow(@TempDir Path home) throws Exception {
    Path program =
        Files.writeString(
            home.resolve("main.py"), snippet("Python's Storage client", "python") + MORE);

    String output =
        run(home, Map.of(), installed("google-clients/bin/python"), "-Wignore", program);

    assertThat(output).isEqualTo("45000150000\nTrue 0\n2 True\n2\n");
  }
}
