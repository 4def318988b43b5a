package dev.freshet.server.api.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.server.Mutator;
import dev.freshet.server.TestNode;
import dev.freshet.server.WithNode;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// A damaged message gives an answer or a clean error, and leaves its socket working.
class MutatedFramesTest extends WithNode {
  private static final List<JsonNode> MESSAGES =
      Stream.of(
              """
              {'type':'query','id':'q','sql':'SELECT n, COUNT(*) FROM t JOIN t u USING (n) GROUP BY 1',
               'project':'local','dataset':'local.d','timeZone':'Asia/Tokyo','partials':true,'seed':7,
               'partialIntervalMs':0,'credit':5,'dryRun':false,'maximumBytesBilled':1000,'live':false,
               'settings':{'joins':'shuffle','fanIn':2,'exchangeCredit':1,'memoryBytes':9000000,'alwaysSpill':true}}
              """,
              """
              {'type':'query','id':'q','sql':'SELECT @a, @b, @c, @d, @e, @f, @g','params':{
               'a':{'type':'ARRAY<STRUCT<n INT64, d DATE>>','value':[['1','2025-01-02']]},
               'b':{'type':'NUMERIC','value':'1.5'},'c':{'type':'BYTES','value':'YQ=='},
               'd':{'type':'TIMESTAMP','value':'2025-01-02T03:04:05Z'},'e':{'type':'JSON','value':'[1]'},
               'f':{'type':'INTERVAL','value':'1-2 3 4:5:6'},'g':{'type':'FLOAT64','value':1.5}}}
              """,
              "{'type':'query','id':'q','sql':'SELECT"
                  + " ?','params':[{'type':'BIGNUMERIC','value':2}]}",
              "{'type':'query','id':'q','sql':'SELECT SUM(n) FROM d.t','live':true}",
              "{'type':'credit','id':'q','frames':16}",
              "{'type':'cancel','id':'q'}",
              "{'type':'auth','token':'none'}")
          .<JsonNode>map(text -> TestNode.parse(text.replace('\'', '"')))
          .toList();

  @Test
  void onOneSocket(Vertx vertx) throws Exception {
    node.run("CREATE TABLE d.t AS SELECT n FROM UNNEST([1, 2, 3]) n");
    var mutator = new Mutator();
    for (int socket = 0; socket < 10 * Mutator.SCALE; socket++) {
      try (SocketClient client = new SocketClient(vertx, node)) {
        for (int i = 0; i < 20; i++) {
          JsonNode valid = mutator.any(MESSAGES);
          String mutant = new String(mutator.json(valid), UTF_8).replace("\"q\"", "\"q" + i + "\"");
          mutator.check(mutant, () -> errorsAfter(client, mutant));
        }
      }
    }
    mutator.assertClean();
    node.awaitIdle();
  }

  /// A mutant may rightly get no frame, so a sound query follows it.
  private static String errorsAfter(SocketClient client, String mutant)
      throws InterruptedException {
    client.send(mutant);
    client.send(SocketClient.query("sound", "SELECT SUM(n) FROM d.t"));
    StringBuilder errors = new StringBuilder();
    while (true) {
      JsonNode last = client.rest().getLast();
      if (last.path("id").asText().equals("sound")) {
        assertThat(SocketClient.type(last)).as("%s after %s", last, mutant).isEqualTo("done");
        return errors.toString();
      }
      errors.append(last);
    }
  }
}
