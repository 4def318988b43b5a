package dev.freshet.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.cloud.bigquery.storage.v1.StorageProto;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.Int64Value;
import com.google.protobuf.Message;
import dev.freshet.sql.syntax.Procedural;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.sql.syntax.Statement;
import io.vertx.ext.web.Route;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Walks every route, gRPC method and kind of statement with no token, a wrong one, and too weak a
/// role. Each list comes from the product, so what is added there must be decided here.
class RefusalsTest extends WithTeam {
  private static final String WRONG = "freshet_wrong";
  private static final String LOAD =
      "{`configuration`:{`load`:{`destinationTable`:" + table("d", "absent") + "}}}";

  private static final List<String> PUBLIC =
      List.of(
          "GET /",
          "GET /assets/a.js",
          "GET /healthz",
          "GET /readyz",
          "GET /$discovery/rest",
          "GET /discovery/v1/apis/bigquery/v2/rest");

  /// The lists among these leave out what the user cannot see, and the job fails once it runs.
  private static final List<String> FOR_ANY_USER =
      List.of(
          "GET /metrics",
          "GET /v1/cluster",
          "GET /v1/functions",
          "GET /v1/me",
          "GET /v1/stream",
          "GET /projects",
          "GET ~/serviceAccount",
          "GET ~/datasets",
          "GET ~/jobs");

  private static final List<String> FOR_READERS =
      List.of(
          "GET ~d",
          "GET ~d/tables",
          "GET ~d/tables/x",
          "GET ~d/tables/x/data",
          "GET ~d/tables/x/rowAccessPolicies",
          "POST ~d/tables/x:getIamPolicy",
          "POST ~d/tables/x:testIamPermissions",
          "GET ~d/routines",
          "GET ~d/routines/x",
          "GET ~d/models",
          "GET ~d/models/x",
          "POST ~/queries",
          "POST /v1/query");

  private static final List<String> FOR_WRITERS =
      List.of(
          "POST ~d/tables",
          "PATCH ~d/tables/x",
          "PUT ~d/tables/x",
          "DELETE ~d/tables/x",
          "POST ~d/tables/x/insertAll",
          "POST ~d/routines",
          "PUT ~d/routines/x",
          "DELETE ~d/routines/x",
          "PATCH ~d/models/x",
          "DELETE ~d/models/x",
          "POST ~/jobs",
          "POST /upload~/jobs",
          "PUT /upload~/jobs",
          "POST /v1~d/changes",
          "GET /v1~d/changes/positions",
          "GET /v1~d/changes/positions/x",
          "DELETE /v1~d/changes/positions/x",
          "POST /v1~d/changes/positions/x/claim");

  @BeforeAll
  static void prepare() {
    admin.ok(
        "POST",
        API + "jobs",
        "{`jobReference`:{`jobId`:`x`},`configuration`:{`query`:{`query`:`SELECT 1`}}}");
    node.runScript(
            """
            CREATE VIEW d.v AS SELECT * FROM secret.pay;
            CREATE FUNCTION d.f() AS ((SELECT MAX(n) FROM secret.pay));
            CREATE TABLE FUNCTION d.tf() AS SELECT * FROM secret.pay;
            CREATE PROCEDURE d.p() BEGIN SELECT * FROM secret.pay; END;
            CREATE FUNCTION secret.f() AS (1);
            CREATE PROCEDURE secret.p() BEGIN SELECT 1; END;
            """)
        .await();
  }

  @Test
  void everyRouteRefusesWhoeverIsNotListedForIt() {
    List<String> allowed = new ArrayList<>(PUBLIC);
    assertThat(letThrough(admin.with(WRONG), 401)).containsExactlyInAnyOrderElementsOf(allowed);
    // A socket's token may come in its first frame.
    assertThat(letThrough(admin.with(null), 401))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(PUBLIC.stream(), Stream.of("GET /v1/stream")).toList());
    allowed.addAll(FOR_ANY_USER);
    assertThat(letThrough(stranger, 403)).containsExactlyInAnyOrderElementsOf(allowed);
    allowed.addAll(FOR_READERS);
    assertThat(letThrough(reader, 403)).containsExactlyInAnyOrderElementsOf(allowed);
    allowed.addAll(FOR_WRITERS);
    assertThat(letThrough(writer, 403)).containsExactlyInAnyOrderElementsOf(allowed);
  }

  /// The requests, of any verb to any route's path, that exist and get another status.
  private static List<String> letThrough(Caller caller, int refusal) {
    List<String> passed = new ArrayList<>();
    for (String path : paths()) {
      // With another verb, `x:getIamPolicy` is only a table's name.
      for (String verb :
          path.contains(":") ? List.of("POST") : List.of("GET", "POST", "PUT", "PATCH", "DELETE")) {
        String query = path.startsWith("/upload") ? "?uploadType=resumable" : "";
        TestNode.Response reply =
            caller.send(verb, path + query, verb.equals("GET") ? "" : body(path));
        boolean refused = reply.status() == refusal && reply.body().contains("accessDenied");
        if (!refused && !reply.body().contains("Not found: " + verb)) {
          passed.add(
              verb + " " + path.replace("/projects/local", "~").replace("~/datasets/d", "~d"));
        }
      }
    }
    return passed;
  }

  private static List<String> paths() {
    return node.routes().stream()
        .map(Route::getName)
        .filter(Objects::nonNull)
        .map(
            pattern ->
                pattern
                    .replace("(?:/bigquery/v2)?", "")
                    .replace("(?:\\$|%24)", "$")
                    .replace("\\w[\\w.-]*", "a.js")
                    .replaceAll("/(\\(\\?<project>\\[\\^/]\\+\\)|:project)", "/local")
                    .replaceAll("/(\\(\\?<dataset>\\[\\^/]\\+\\)|:dataset)", "/d")
                    .replaceAll("/(\\(\\?<\\w+>\\[\\^/]\\+\\)|:\\w+)", "/x"))
        .flatMap(path -> Stream.of(path.split("\\|", -1)))
        .distinct()
        .toList();
  }

  private static String body(String path) {
    return switch (path.substring(path.lastIndexOf('/') + 1)) {
      case "query" -> "{`sql`:`SELECT * FROM d.t`}";
      case "queries" -> "{`query`:`SELECT * FROM d.t`}";
      case "datasets" -> "{`datasetReference`:{`datasetId`:`another`}}";
      case "jobs" ->
          path.startsWith("/upload")
              ? LOAD
              : "{`configuration`:{`copy`:{`sourceTable`:%s,`destinationTable`:%s}}}"
                  .formatted(table("d", "t"), table("d", "copied"));
      default -> "{}";
    };
  }

  @Test
  void everyGrpcMethodRefusesThemToo() throws Exception {
    String table = "projects/local/datasets/d/tables/t";
    var createStream = CreateWriteStreamRequest.newBuilder().setParent(table);
    createStream.getWriteStreamBuilder().setType(WriteStream.Type.PENDING);
    String stream =
        WriteStream.parseFrom(writer.grpc("CreateWriteStream", createStream).message()).getName();
    var createSession = CreateReadSessionRequest.newBuilder();
    createSession.getReadSessionBuilder().setTable(table).setDataFormat(DataFormat.AVRO);
    String rows =
        ReadSession.parseFrom(reader.grpc("CreateReadSession", createSession).message())
            .getStreams(0)
            .getName();
    var append = AppendRowsRequest.newBuilder().setWriteStream(stream);
    append
        .getProtoRowsBuilder()
        .getWriterSchemaBuilder()
        .getProtoDescriptorBuilder()
        .setName("Row");
    Map<String, Message.Builder> calls =
        Map.of(
            "CreateWriteStream", createStream,
            "AppendRows", append,
            "GetWriteStream", GetWriteStreamRequest.newBuilder().setName(stream),
            "FinalizeWriteStream", FinalizeWriteStreamRequest.newBuilder().setName(stream),
            "FlushRows",
                FlushRowsRequest.newBuilder().setWriteStream(stream).setOffset(Int64Value.of(0)),
            "BatchCommitWriteStreams",
                BatchCommitWriteStreamsRequest.newBuilder()
                    .setParent(table)
                    .addWriteStreams(stream),
            "CreateReadSession", createSession,
            "ReadRows", ReadRowsRequest.newBuilder().setReadStream(rows),
            "SplitReadStream", SplitReadStreamRequest.newBuilder().setName(rows));

    assertThat(
            StorageProto.getDescriptor().getServices().stream()
                .flatMap(it -> it.getMethods().stream()))
        .allMatch(method -> calls.containsKey(method.getName()));
    calls.forEach(
        (method, request) -> {
          Caller weak = method.contains("Read") ? stranger : reader;
          // The owner has every role on the dataset, but neither the stream nor the session.
          assertThat(
                  Stream.of(admin.with(null), admin.with(WRONG), weak, owner)
                      .map(it -> it.grpc(method, request).status()))
              .as(method)
              .containsExactly("16", "16", "7", method.startsWith("Create") ? "0" : "7");
        });
    assertThat(reader.grpc("AppendRows", append.setWriteStream(table + "/_default")).status())
        .isEqualTo("7");
    assertThat(writer.grpc("GetWriteStream", calls.get("GetWriteStream")).status()).isEqualTo("0");
    assertThat(reader.grpc("ReadRows", calls.get("ReadRows")).message()).isNotEmpty();
    String positions = "/v1/projects/local/datasets/d/changes/positions";
    String sender = "stream:" + stream.substring(stream.lastIndexOf('/') + 1);
    assertThat(admin.get(positions).body()).contains(sender);
    assertThat(owner.get(positions).body()).doesNotContain(sender);
    assertThat(owner.send("POST", positions + "/" + sender + "/claim", "").status()).isEqualTo(403);
  }

  @Test
  void everyKindOfStatementRefusesTheRoleBelowItsOwn() {
    Map<String, Caller> tooWeak = new LinkedHashMap<>();
    """
    SELECT * FROM d.t
    EXPLAIN SELECT * FROM d.t
    EXPLAIN ANALYZE SELECT * FROM d.t
    SELECT * FROM d.absent
    SELECT * FROM absent.t
    """
        .lines()
        .forEach(sql -> tooWeak.put(sql, stranger));
    """
    INSERT d.t VALUES (2)
    INSERT d.t SELECT 2
    EXPLAIN INSERT d.t SELECT 2
    UPDATE d.t SET n = 2 WHERE TRUE
    DELETE d.t WHERE TRUE
    MERGE d.t USING (SELECT 1 AS m) ON FALSE WHEN NOT MATCHED THEN INSERT VALUES (m)
    TRUNCATE TABLE d.t
    CREATE TABLE d.u (n INT64)
    CREATE TABLE d.u CLONE d.t
    CREATE VIEW d.u AS SELECT 1 AS n
    DROP TABLE d.t
    ALTER TABLE d.t ADD COLUMN m INT64
    ALTER TABLE IF EXISTS d.absent ADD COLUMN m INT64
    OPTIMIZE TABLE d.t
    CREATE FUNCTION d.g() AS (1)
    DROP FUNCTION d.f
    LOAD DATA INTO d.t FROM FILES (format = 'CSV', uris = ['gs://b/x'])
    """
        .lines()
        .forEach(sql -> tooWeak.put(sql, reader));
    """
    ALTER SCHEMA d SET OPTIONS (description = 'x')
    DROP SCHEMA d CASCADE
    """
        .lines()
        .forEach(sql -> tooWeak.put(sql, writer));
    """
    CREATE SCHEMA another
    EXPORT DATA OPTIONS (format = 'CSV', uri = 'gs://b/*') AS SELECT 1 AS n
    LOAD DATA INTO d.u FROM FILES (format = 'CSV', uris = ['gs://b/x'])
    """
        .lines()
        .forEach(sql -> tooWeak.put(sql, owner));

    // A script's own statements touch data only through others, as the next test shows.
    assertThat(
            tooWeak.keySet().stream()
                .<Class<?>>map(sql -> SqlParser.parseScript(sql).getFirst().getClass()))
        .containsAll(
            kinds(Statement.class).filter(it -> !Procedural.class.isAssignableFrom(it)).toList());
    tooWeak.forEach(
        (sql, caller) -> {
          assertThat(admin.with(null).answer(sql)).startsWith("401 accessDenied");
          assertThat(admin.with(WRONG).answer(sql)).startsWith("401 accessDenied");
          assertThat(caller.answer(sql)).as(sql).startsWith("accessDenied");
          assertThat(caller.answer(sql, true)).as(sql).startsWith("accessDenied");
        });
    assertThat(reader.answer("SELECT * FROM d.t")).isEqualTo("[[\"1\"]]");
  }

  private static Stream<Class<?>> kinds(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(RefusalsTest::kinds)
        : Stream.of(type);
  }

  @Test
  void noIndirectionReachesADatasetThatTheUserCannotRead() {
    """
    SELECT * FROM d.v
    SELECT d.f()
    SELECT * FROM d.tf()
    CALL d.p()
    SELECT secret.f()
    CALL secret.p()
    SELECT * FROM `secret.p*`
    SELECT * FROM secret.pay FOR SYSTEM_TIME AS OF CURRENT_TIMESTAMP()
    SELECT * FROM secret.INFORMATION_SCHEMA.COLUMNS
    SELECT * FROM secret.__TABLES__
    SELECT * FROM region-us.INFORMATION_SCHEMA.JOBS
    SELECT * FROM `_results.anon*`
    SELECT * FROM _temporary.INFORMATION_SCHEMA.TABLES
    CREATE TABLE _temporary.planted (n INT64)
    CREATE TABLE d.u CLONE secret.pay
    CREATE SNAPSHOT TABLE d.u CLONE secret.pay
    CREATE TABLE d.u COPY secret.pay
    CREATE TABLE d.u LIKE secret.pay
    CREATE TABLE secret.u CLONE d.t
    CREATE VIEW d.u AS SELECT * FROM secret.pay
    UPDATE d.t SET n = (SELECT MAX(n) FROM secret.pay) WHERE TRUE
    DECLARE x DEFAULT (SELECT MAX(n) FROM secret.pay)
    FOR r IN (SELECT n FROM secret.pay) DO SELECT r; END FOR
    ASSERT EXISTS (SELECT 1 FROM secret.pay)
    EXECUTE IMMEDIATE 'SELECT * FROM secret.pay'
    BEGIN TRANSACTION; DELETE secret.pay WHERE TRUE; COMMIT
    CREATE TEMP FUNCTION g(x ANY TYPE) AS ((SELECT MAX(n) FROM secret.pay)); SELECT g(1)
    """
        .lines()
        .forEach(sql -> assertThat(owner.answer(sql)).as(sql).startsWith("accessDenied"));

    String pay = table("secret", "pay");
    for (String job :
        List.of(
            "`copy`:{`sourceTable`:" + pay + ",`destinationTable`:" + table("d", "u") + "}",
            "`extract`:{`sourceTable`:" + table("d", "t") + ",`destinationUri`:`gs://b/x`}",
            "`load`:{`sourceUris`:[`gs://b/x`],`destinationTable`:" + table("d", "u") + "}",
            "`dryRun`:true,`query`:{`query`:`SELECT 1 AS n`,`destinationTable`:" + pay + "}")) {
      assertThat(owner.send("POST", API + "jobs", "{`configuration`:{" + job + "}}").error())
          .as(job)
          .startsWith("403 accessDenied");
    }
    String view =
        "{`tableReference`:" + table("d", "u") + ",`view`:{`query`:`SELECT * FROM secret.pay`}}";
    assertThat(owner.send("POST", API + "datasets/d/tables", view).error()).startsWith("403");
    assertThat(owner.answer("SELECT schema_name FROM INFORMATION_SCHEMA.SCHEMATA"))
        .isEqualTo("[[\"d\"]]");
    assertThat(
            owner.answer("SELECT DISTINCT table_schema FROM region-us.INFORMATION_SCHEMA.TABLES"))
        .isEqualTo("[[\"d\"]]");
    assertThat(owner.get(API + "datasets?all=true").json().findValuesAsText("datasetId"))
        .containsExactly("d");
    assertThat(stranger.get("/projects").json().get("totalItems").asInt()).isZero();
  }
}
