package dev.freshet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.HostAndPort;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What users may do, whose things are, and how that changes while a server runs.
class AccessTest extends WithTeam {
  private static final String LIVE =
      "{\"type\":\"query\",\"id\":\"q\",\"live\":true,\"sql\":\"SELECT COUNT(*) FROM watched.t\"}";

  @Test
  void aJobAndItsResultAreItsUsersAndTheAdmins() {
    String query = "{`query`:`SELECT SESSION_USER()`,`requestId`:`same`}";
    JsonNode reply = reader.ok("POST", API + "queries", query);
    String id = reply.at("/jobReference/jobId").asText();
    JsonNode job = reader.ok("GET", API + "jobs/" + id, "");
    String result = job.at("/configuration/query/destinationTable/tableId").asText();

    assertThat(reply.at("/rows/0/f/0/v").asText()).isEqualTo("reader@x.test");
    assertThat(job.get("user_email").asText()).isEqualTo("reader@x.test");
    assertThat(writer.ok("POST", API + "queries", query).at("/rows/0/f/0/v").asText())
        .isEqualTo("writer@x.test");
    Caller everywhere = user("everywhere@x.test");
    admin.ok("POST", "/v1/roles", "{`user`:`everywhere@x.test`,`role`:`writer`}");
    for (String path :
        List.of("jobs/" + id, "queries/" + id, "datasets/_results/tables/" + result + "/data")) {
      assertThat(Stream.of(reader, admin, everywhere).map(it -> it.get(API + path).status()))
          .as(path)
          .containsExactly(200, 200, 403);
    }
    assertThat(reader.answer("SELECT * FROM _results." + result))
        .isEqualTo("[[\"reader@x.test\"]]");
    assertThat(everywhere.answer("SELECT * FROM _results." + result)).startsWith("accessDenied");
    assertThat(reader.answer("DROP TABLE _results." + result)).startsWith("accessDenied");
    assertThat(everywhere.get(API + "jobs?allUsers=true").body()).doesNotContain(id);
    assertThat(admin.get(API + "jobs?allUsers=true&maxResults=1000").body()).contains(id);
    assertThat(
            reader.answer(
                "SELECT DISTINCT user_email FROM region-us.INFORMATION_SCHEMA.JOBS_BY_USER"))
        .isEqualTo("[[\"reader@x.test\"]]");
  }

  @Test
  void sessionsTemporaryTablesAndUploadsAreTheirUsers() {
    String session =
        stranger
            .ok(
                "POST",
                API + "queries",
                "{`query`:`CREATE TEMP TABLE mine AS SELECT 5 AS n`,`createSession`:true}")
            .at("/sessionInfo/sessionId")
            .asText();
    String query =
        "{`query`:`ALTER TABLE mine RENAME TO own; SELECT n FROM"
            + " own`,`connectionProperties`:[{`key`:`session_id`,`value`:`"
            + session
            + "`}]}";
    String stored =
        admin.get(API + "datasets/_temporary/tables").json().findValue("tableId").asText();

    assertThat(owner.send("POST", API + "queries", query).error()).startsWith("403");
    assertThat(owner.answer("CALL BQ.ABORT_SESSION('" + session + "')")).startsWith("accessDenied");
    assertThat(owner.answer("SELECT * FROM _temporary." + stored)).startsWith("accessDenied");
    assertThat(stranger.ok("POST", API + "queries", query).at("/rows/0/f/0/v").asText())
        .isEqualTo("5");

    String upload =
        writer.beginUpload(
            "{`configuration`:{`load`:{`autodetect`:true,`destinationTable`:"
                + table("d", "loaded")
                + "}}}");
    assertThat(owner.send("PUT", upload, "n\n1\n").error()).startsWith("403");
    assertThat(writer.ok("PUT", upload, "n\n1\n").get("user_email").asText())
        .isEqualTo("writer@x.test");
  }

  @Test
  void anAuthorizedViewReadsItsSourceAndNothingElseDoes() {
    node.runScript(
            """
            CREATE VIEW d.total AS SELECT SUM(n) AS n FROM secret.pay;
            CREATE VIEW d.outer_view AS SELECT * FROM d.total;
            CREATE TABLE FUNCTION d.total(x ANY TYPE) AS SELECT * FROM secret.pay;
            CREATE VIEW d.by_function AS SELECT * FROM d.total(1);
            """)
        .await();
    assertThat(reader.answer("SELECT * FROM d.total")).startsWith("accessDenied");
    setAccess(
        "secret",
        "{`view`:" + table("d", "total") + "},{`view`:" + table("d", "by_function") + "}");

    assertThat(reader.answer("SELECT * FROM d.outer_view")).isEqualTo("[[\"7\"]]");
    assertThat(stranger.answer("SELECT * FROM d.total")).startsWith("accessDenied");
    assertThat(reader.answer("SELECT * FROM d.total, secret.pay")).startsWith("accessDenied");
    assertThat(reader.answer("SELECT * FROM d.total(1)")).startsWith("accessDenied");
    assertThat(reader.answer("SELECT * FROM d.by_function")).startsWith("accessDenied");
    assertThat(owner.answer("CREATE OR REPLACE VIEW d.total AS SELECT 1 AS n"))
        .contains("which authorizes it");
    assertThat(
            owner
                .send(
                    "PATCH", API + "datasets/d/tables/total", "{`view`:{`query`:`SELECT 1 AS n`}}")
                .error())
        .contains("which authorizes it");
  }

  @Test
  void aWriterOfTheWholeServerOwnsWhatItCreatesAndAListHoldsOnlyWhatIsEnforced() {
    Caller maker = user("maker@x.test");
    admin.ok("POST", "/v1/roles", "{`user`:`maker@x.test`,`role`:`writer`}");
    assertThat(
            maker.answer(
                "CREATE SCHEMA made; ALTER SCHEMA made SET OPTIONS (description = 'x'); CREATE"
                    + " TABLE made.t AS SELECT 3 AS n"))
        .isEqualTo("[]");
    assertThat(maker.answer("DROP SCHEMA d CASCADE")).startsWith("accessDenied");
    assertThat(writer.answer("CREATE SCHEMA IF NOT EXISTS d")).isEqualTo("[]");

    assertThat(
            maker
                .send(
                    "PATCH",
                    API + "datasets/made",
                    "{`access`:[{`role`:`READER`,`groupByEmail`:`g@x.test`}]}")
                .error())
        .isEqualTo("400 notImplemented: Not implemented: the option access[0].groupByEmail");
    maker.ok(
        "PATCH",
        API + "datasets/made",
        "{`access`:[{`role`:`READER`,`specialGroup`:`allAuthenticatedUsers`}]}");
    assertThat(stranger.answer("SELECT * FROM made.t")).isEqualTo("[[\"3\"]]");
    assertThat(stranger.answer("TRUNCATE TABLE made.t")).startsWith("accessDenied");
  }

  @Test
  void aRoleThatIsTakenAwayEndsALiveQueryAndHoldsWithinATransaction() throws Exception {
    node.runScript("CREATE SCHEMA watched; CREATE TABLE watched.t (n INT64)").await();
    setAccess("watched", "{`role`:`READER`,`userByEmail`:`reader@x.test`}");
    Caller.Socket socket = reader.socket().send(auth(reader.token())).send(LIVE);
    assertThat(socket.await("\"rows\"")).contains("[[\"0\"]]");
    String session =
        reader
            .ok(
                "POST",
                API + "queries",
                "{`query`:`BEGIN TRANSACTION; SELECT * FROM watched.t`,`createSession`:true}")
            .at("/sessionInfo/sessionId")
            .asText();

    setAccess("watched", "");
    node.runScript("INSERT watched.t VALUES (1)").await();

    socket.await("\"done\"");
    assertThat(socket.await("\"type\"")).contains("accessDenied");
    assertThat(
            reader
                .send(
                    "POST",
                    API + "queries",
                    "{`query`:`SELECT * FROM"
                        + " watched.t`,`connectionProperties`:[{`key`:`session_id`,`value`:`"
                        + session
                        + "`}]}")
                .error())
        .startsWith("403");
  }

  @Test
  void aSocketWithoutAValidTokenIsToldSoAndClosed() throws Exception {
    JsonNode token = admin.ok("POST", "/v1/tokens", "{`user`:`brief@x.test`}");
    Caller.Socket revoked = admin.socket().send(auth(token.get("token").asText()));
    revoked.send("{\"type\":\"query\",\"id\":\"q\",\"sql\":\"SELECT SESSION_USER()\"}");
    assertThat(revoked.await("\"rows\"")).contains("brief@x.test");
    revoked.await("\"done\"");
    admin.ok("DELETE", "/v1/tokens/" + token.get("id").asText(), "");

    for (Caller.Socket socket :
        List.of(
            admin.socket().send(LIVE),
            admin.socket().send(auth("wrong")),
            admin.socket().send(auth(reader.token())).send(auth(writer.token())),
            revoked.send(LIVE))) {
      assertThat(socket.await("\"type\"")).contains("accessDenied", "Not authenticated");
      assertThat(socket.await("closed")).isEqualTo("closed 1008");
    }
  }

  @Test
  void anotherNodeOfTheStoreFollowsTokensAndRolesAndNoFileHoldsAToken() throws Exception {
    JsonNode token = admin.ok("POST", "/v1/tokens", "{`user`:`far@x.test`,`days`:1}");
    Node other = Node.start(options).await();
    try {
      Caller far = admin.at(other).with(token.get("token").asText());
      assertThat(far.get("/v1/me").json().get("role").asText()).isEqualTo("none");
      admin.at(other).ok("POST", "/v1/roles", "{`user`:`far@x.test`,`role`:`reader`}");
      admin.ok("DELETE", "/v1/tokens/" + token.get("id").asText(), "");
      assertThat(admin.get("/v1/roles").body()).contains("far@x.test");
      await().atMost(Duration.ofMinutes(1)).until(() -> far.get("/v1/me").status() == 401);
    } finally {
      other.close().await();
    }
    try (Stream<Path> files = Files.list(folder.resolve("store/access"))) {
      String newest =
          Files.readString(files.sorted().toList().getLast(), StandardCharsets.ISO_8859_1);
      assertThat(newest).contains("reader@x.test").doesNotContain(reader.token(), admin.token());
    }
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(folder.resolve("admin.token"))))
        .isEqualTo("rw-------");
  }

  @Test
  void aJwtCountsOnlyIfItsIssuerSignedItForThisServerAndThisTime() throws Exception {
    long now = Instant.now().getEpochSecond();
    ObjectNode claims =
        Json.object()
            .put("iss", ISSUER)
            .put("aud", "freshet")
            .put("exp", now + 3600)
            .put("email", "Reader@x.test");
    String good = jwt(claims);
    assertThat(admin.with(good).answer("SELECT SESSION_USER(), n FROM d.t"))
        .isEqualTo("[[\"reader@x.test\",\"1\"]]");

    String[] parts = good.split("\\.", -1);
    String unsigned = base64("{\"alg\":\"none\"}".getBytes(UTF_8)) + "." + parts[1];
    String forged = base64(Json.bytes(claims.deepCopy().put("email", "owner@x.test")));
    assertThat(
            List.of(
                jwt(claims.deepCopy().put("iss", "https://other.test")),
                jwt(claims.deepCopy().put("aud", "other")),
                jwt(claims.deepCopy().put("exp", now - 3600)),
                jwt(claims.deepCopy().put("nbf", now + 3000)),
                jwt(claims.deepCopy().put("email_verified", false)),
                jwt(claims.deepCopy().put("email", "admin")),
                jwt(claims.deepCopy().without("exp")),
                jwt(claims.deepCopy().without("aud")),
                jwt(claims.deepCopy().without("iss")),
                jwt(claims.deepCopy().without("email")),
                parts[0] + "." + forged + "." + parts[2],
                unsigned,
                unsigned + ".",
                unsigned + "." + parts[2],
                "a.b.c"))
        .allSatisfy(token -> assertThat(admin.with(token).get("/v1/me").status()).isEqualTo(401));
  }

  @Test
  void offLoopbackTheOperatorMustChooseAndNoAuthServesAnyNameAndToken(@TempDir Path store)
      throws Exception {
    var open = new AccessOptions(null, true, null, null);
    InetAddress everywhere = InetAddress.getByAddress(new byte[4]);
    assertThatThrownBy(() -> AccessOptions.LOCAL.checkHost(everywhere))
        .hasMessageContainingAll("--admin-token-file", "--no-auth");
    open.checkHost(everywhere);
    options.access().checkHost(everywhere);

    Vertx vertx = Vertx.vertx();
    try (var service = new TestNode(vertx, TestNode.options(store, 0).guarded(open))) {
      String reply =
          service
              .open(HttpMethod.POST, API + "queries")
              .compose(
                  request ->
                      request
                          .authority(HostAndPort.create("freshet", 9050))
                          .putHeader("Authorization", "Bearer dummy")
                          .send("{\"query\":\"SELECT SESSION_USER()\"}")
                          .compose(response -> response.body()))
              .await()
              .toString();
      assertThat(TestNode.parse(reply).at("/rows/0/f/0/v").asText()).isEqualTo("anonymous");
    } finally {
      vertx.close().await();
    }
  }

  private static String auth(String token) {
    return Json.object().put("type", "auth").put("token", token).toString();
  }

  private static String jwt(ObjectNode claims) throws Exception {
    String signed =
        base64("{\"alg\":\"RS256\",\"kid\":\"k\"}".getBytes(UTF_8))
            + "."
            + base64(Json.bytes(claims));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(issuerKeys.getPrivate());
    signature.update(signed.getBytes(UTF_8));
    return signed + "." + base64(signature.sign());
  }
}
