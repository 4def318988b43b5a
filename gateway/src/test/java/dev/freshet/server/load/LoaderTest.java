package dev.freshet.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.cluster.membership.LocalMembership;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.PlanCodec;
import dev.freshet.engine.plan.Split;
import dev.freshet.server.destination.Arrangement;
import dev.freshet.server.destination.Destination;
import dev.freshet.server.json.Json;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.shard.NodeRuntime;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.format.CsvDialect;
import dev.freshet.storage.format.CsvFile;
import dev.freshet.storage.format.CsvPart;
import dev.freshet.storage.format.Slack;
import dev.freshet.storage.location.Locations;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Partitioning.Unit;
import dev.freshet.storage.type.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// BigQuery's `configuration.load`. Options are written with `'` for `"`.
class LoaderTest {
  private static final DatasetName SHOP = new DatasetName("local", "shop");
  private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);
  private static final String ROWS = "id,day\n1,2026-01-31\n2,2026-02-01\n";
  private static final String ID = "{'name':'id','type':'INTEGER'}";

  @TempDir Path folder;
  private DirectoryStore store;
  private Catalog catalog;
  private NodeRuntime runtime;
  private Loader loader;

  @BeforeEach
  void start() {
    store = new DirectoryStore(folder.resolve("store"));
    catalog = new Catalog(store);
    Segments segments = new Segments(store);
    runtime =
        NodeRuntime.start(
                LocalMembership.start(2).await(),
                segments,
                256 << 20,
                SpillSpace.open(folder.resolve("spill")))
            .await();
    loader =
        new Loader(
            catalog, segments, new Mixer(runtime), new Locations(List.of(), List.of(), _ -> null));
    catalog.update(
        SHOP,
        transaction -> {
          transaction.createDataset(Metadata.NONE);
          return null;
        });
  }

  @AfterEach
  void stop() {
    runtime.close().await();
  }

  private LoadResult load(String options, String text) throws IOException {
    String json = "{'destinationTable':{'datasetId':'shop','tableId':'t'}," + options + "}";
    return loader.load(
        LoadRequest.parse("local", Json.parse(json.replace('\'', '"').getBytes(UTF_8))),
        Files.writeString(folder.resolve("upload"), text),
        Environment.of(ZoneOffset.UTC, NOW));
  }

  private Entity.Table table() {
    return (Entity.Table) catalog.dataset(SHOP).orElseThrow().find("t").orElseThrow();
  }

  private long rows() {
    return table().files().stream().mapToLong(DataFile::rows).sum();
  }

  @Test
  void keepsTheArrangementThroughAppendAndReplace() throws IOException {
    String arranged =
        "'autodetect':true,'timePartitioning':{'type':'MONTH','field':'day'},"
            + "'clustering':{'fields':['ID']}";
    Arrangement expected = new Arrangement(new Arrangement.Time("day", Unit.MONTH), List.of("id"));
    assertThat(load(arranged, ROWS).outputRows()).isEqualTo(2);
    load(arranged, ROWS);
    load("'schema':{'fields':[" + ID + "]}", "3\n");
    assertThat(rows()).isEqualTo(5);
    load("'autodetect':true,'writeDisposition':'WRITE_TRUNCATE'", "day,id\n2026-01-31 10:00,a\n");
    assertThat(rows()).isOne();
    assertThat(Destination.fieldsOf(table().layout()))
        .containsExactly(Field.of("day", ScalarType.TIMESTAMP), Field.of("id", ScalarType.STRING));
    assertThat(Arrangement.of(table().layout())).isEqualTo(expected);
    load("'writeDisposition':'WRITE_TRUNCATE_DATA'", "");
    assertThat(rows()).isZero();
  }

  @Test
  void partitionsByRange() throws IOException {
    load(
        "'schema':{'fields':["
            + ID
            + "]},'rangePartitioning':{'field':'id','range':{'start':'-10','end':90,'interval':'5'}}",
        "1\n");
    assertThat(Arrangement.of(table().layout()).partitionBy())
        .isEqualTo(new Arrangement.Range("id", -10, 90, 5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'sourceFormat':'ORC'                             | NOT_IMPLEMENTED | ORC
          'dateFormat':'DD'                               | NOT_IMPLEMENTED | dateFormat
          'jsonExtension':'GEOJSON'                                    | NOT_IMPLEMENTED | jsonExtension
          'fieldDelimiter':'::'                                | NOT_IMPLEMENTED | fieldDelimiter
          'timePartitioning':{'type':'DAY'}                    | INVALID         | Incompatible table partitioning
          'timePartitioning':{'field':'day'}                   | INVALID         | Incompatible
          'writeDisposition':'WRITE_EMPTY'                     | DUPLICATE       | local:shop.t
          'writeDisposition':'APPEND'                          | INVALID         | WRITE_APPEND
          'encoding':'klingon'                                 | INVALID         | klingon
          'encoding':'UTF-32'                                  | INVALID         | --encoding
          'schema':{'fields':[{'name':'id','type':'STRING'}]}  | INVALID         | changed type
          'schema':{'fields':[{'name':'new','type':'STRING'}]} | INVALID         | Cannot add fields
          'freshet':{'files':[{'name':'a','bytes':1}]}         | INVALID         | add up
          'writeDisposition':'WRITE_TRUNCATE'                  | INVALID         | line 1, column id
          """)
  void refusesAndChangesNothing(String options, Reason reason, String message) throws IOException {
    load("'autodetect':true", ROWS);
    List<String> before = store.list("");
    assertThatThrownBy(() -> load(options, ROWS))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            FreshetException.class, failure -> assertThat(failure.reason()).isEqualTo(reason));
    assertThat(store.list("")).isEqualTo(before);
  }

  @Test
  void createsATableOnlyIfItMayAndCan() {
    assertThatThrownBy(() -> load("'autodetect':true,'createDisposition':'CREATE_NEVER'", ROWS))
        .hasMessage("Not found: Table local:shop.t");
    assertThatThrownBy(() -> load("'skipLeadingRows':1", ROWS)).hasMessageContaining("No schema");
  }

  @Test
  void stopsWhenInterrupted() {
    assertThatThrownBy(
            () -> {
              Thread.currentThread().interrupt();
              load("'autodetect':true", ROWS);
            })
        .hasMessage("The load was cancelled");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(catalog.dataset(SHOP).orElseThrow().entities()).isEmpty();
  }

  @Test
  void deletesItsStagedFilesAndStaleOnes() throws IOException {
    store.createIfAbsent("staging/001799900000-crashed", new byte[1]);
    store.createIfAbsent("staging/001799999000-running", new byte[1]);
    load("'autodetect':true", ROWS);
    assertThat(store.list("staging/")).containsExactly("staging/001799999000-running");
  }

  @Test
  void sendsPartsToOtherNodesUnchanged() {
    CsvDialect dialect =
        new CsvDialect('\t', CsvDialect.NO_QUOTE, true, List.of("\\N"), false, true, Slack.NONE);
    Split split =
        new Split.OfCsv(new CsvPart(new CsvFile("é", "k", dialect, List.of(1, -1)), 3, 9, 2));
    PlanCodec codec = new PlanCodec();
    assertThat(codec.decode(codec.encode(split), Split.class)).isEqualTo(split);
  }
}
