package dev.freshet.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPublicKey;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/// A node with tokens, JWTs and TLS, and a user of each role on dataset `d`.
abstract class WithTeam {
  static final String API = Caller.API;
  static final String ISSUER = "https://issuer.test";

  @TempDir static Path folder;
  static KeyPair issuerKeys;
  static NodeOptions options;
  static Node node;
  static Caller admin;
  static Caller owner;
  static Caller writer;
  static Caller reader;
  static Caller stranger;

  @BeforeAll
  static void startNode() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    issuerKeys = generator.generateKeyPair();
    byte[] modulus = ((RSAPublicKey) issuerKeys.getPublic()).getModulus().toByteArray();
    Path keys =
        Files.writeString(
            folder.resolve("jwks.json"),
            "{\"keys\":[{\"kty\":\"RSA\",\"kid\":\"k\",\"e\":\"AQAB\",\"n\":\""
                + base64(modulus)
                + "\"}]}");
    var access =
        new AccessOptions(
            AccessOptions.tokenIn(folder.resolve("admin.token")),
            false,
            new AccessOptions.Jwt(ISSUER, "freshet", keys.toString(), "email"),
            new AccessOptions.Tls(Caller.TLS.resolve("cert.pem"), Caller.TLS.resolve("key.pem")));
    options = TestNode.options(folder.resolve("store"), 0).guarded(access);
    node = Node.start(options).await();
    admin = new Caller(Caller.trustingTestCa(), node.address(), access.adminToken());
    owner = user("owner@x.test");
    writer = user("writer@x.test");
    reader = user("reader@x.test");
    stranger = user("stranger@x.test");
    node.runScript(
            """
            CREATE SCHEMA d; CREATE SCHEMA secret;
            CREATE TABLE d.t AS SELECT 1 AS n;
            CREATE TABLE secret.pay AS SELECT 7 AS n;
            """)
        .await();
    setAccess(
        "d",
        """
        {`role`:`OWNER`,`userByEmail`:`owner@x.test`},
        {`role`:`roles/bigquery.dataEditor`,`userByEmail`:`writer@x.test`},
        {`role`:`READER`,`userByEmail`:`Reader@x.test`}
        """);
  }

  @AfterAll
  static void stopNode() {
    admin.http().shutdownNow();
    node.close().await();
  }

  static Caller user(String name) {
    return admin.with(
        admin.ok("POST", "/v1/tokens", "{`user`:`" + name + "`}").get("token").asText());
  }

  static void setAccess(String dataset, String entries) {
    admin.ok("PATCH", API + "datasets/" + dataset, "{`access`:[" + entries + "]}");
  }

  static String table(String dataset, String table) {
    return "{`projectId`:`local`,`datasetId`:`" + dataset + "`,`tableId`:`" + table + "`}";
  }

  static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
