package dev.freshet.loadtests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PythonClientIT extends WithServer {
  /// Goes on from the manual's snippet, since importing pandas takes seconds.
  private static final String MORE =
      """
      import datetime, decimal
      from google.api_core import exceptions

      n = 5000
      sent = pandas.DataFrame({
          "id": pandas.array(range(n), dtype="Int64"),
          "name": [None if i % 7 == 0 else f"né {i}" for i in range(n)],
          "score": [i / 8 for i in range(n)],
          "even": pandas.array([i % 2 == 0 for i in range(n)], dtype="boolean"),
          "seen": pandas.date_range("2026-01-31 23:00:00.000001", periods=n, freq="s", tz="UTC"),
          "wall": pandas.date_range("2026-03-29 01:30:00", periods=n, freq="s"),
          "price": [decimal.Decimal(i) / 100 for i in range(n)],
      })
      client.create_table("py.frames")
      client.load_table_from_dataframe(sent, "py.frames").result()
      table = client.get_table("py.frames")
      print(table.num_rows, *(f"{field.name}:{field.field_type}" for field in table.schema))

      def compare(rows):
          frame = rows.to_dataframe(create_bqstorage_client=False)
          frame = frame.sort_values("id", ignore_index=True)
          pandas.testing.assert_frame_equal(frame, sent, check_dtype=False, check_exact=True)
          print("equal over", rows.page_number, "pages")

      compare(client.list_rows(table, page_size=2000))
      compare(client.query("SELECT * FROM py.frames").result(page_size=2000))
      compare(client.query_and_wait("SELECT * FROM py.frames", page_size=2000))

      events = bigquery.Table("local.py.events", [
          bigquery.SchemaField("day", "DATE", "REQUIRED"),
          bigquery.SchemaField("who", "RECORD", fields=[
              bigquery.SchemaField("name", "STRING"),
              bigquery.SchemaField("tags", "STRING", "REPEATED")])])
      events.time_partitioning = bigquery.TimePartitioning(field="day")
      events = client.create_table(events)
      print(client.insert_rows(events, [(datetime.date(2026, 1, 31), {"name": "a", "tags": ["x"]})]))
      stale = events = client.get_table(events)
      events.schema = [*events.schema, bigquery.SchemaField("note", "STRING")]
      events.labels = {"team": "data"}
      events = client.update_table(events, ["schema", "labels"])
      print(events.labels, [list(row) for row in client.list_rows(events)])
      try:
          client.update_table(stale, ["labels"])
      except exceptions.PreconditionFailed:
          print("stale")

      config = bigquery.QueryJobConfig(dry_run=True)
      print(client.query("SELECT id FROM py.frames", config).total_bytes_processed)
      try:
          client.query("SELECT nme FROM py.frames").result()
      except exceptions.BadRequest as error:
          print(error.errors[0]["message"])
      print([t.table_id for t in client.list_tables("py", page_size=2)], list(client.list_routines("py")))
      print([project.project_id for project in client.list_projects()])
      client.delete_dataset("py", delete_contents=True)
      client.delete_dataset("py", not_found_ok=True)
      """;

  @Test
  void sendsAndFetchesDataFrames(@TempDir Path home) throws Exception {
    Path program = Files.writeString(home.resolve("main.py"), snippet("Python", "python") + MORE);

    String output =
        run(home, Map.of(), installed("google-clients/bin/python"), "-Wignore", program);

    assertThat(output)
        .isEqualTo(
            """
               city  total
            0  Lima      5
            1  Oslo      7
            5000 id:INTEGER name:STRING score:FLOAT even:BOOLEAN seen:TIMESTAMP wall:DATETIME price:NUMERIC
            equal over 3 pages
            equal over 3 pages
            equal over 3 pages
            []
            {'team': 'data'} [[datetime.date(2026, 1, 31), {'name': 'a', 'tags': ['x']}, None]]
            stale
            40000
            Unrecognized name: nme; Did you mean name? at [1:8]
            ['events', 'frames', 'trips'] []
            ['local']
            """);
  }
}
