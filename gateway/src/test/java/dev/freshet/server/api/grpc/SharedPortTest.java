package dev.freshet.server.api.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.WriteStream;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharedPortTest extends WithGateways {
  @Test
  void sharesThePortWithTheOtherRoutesAndTheirGuard() throws Exception {
    var options =
        new HttpClientOptions()
            .setProtocolVersion(HttpVersion.HTTP_2)
            .setHttp2ClearTextUpgrade(false);
    HttpClient http2 = vertx.createHttpClient(options);
    List<Integer> statuses = new ArrayList<>();
    for (String type : List.of("text/plain", "application/grpc")) {
      for (String host : List.of("localhost", "shop.test")) {
        var request =
            new RequestOptions()
                .setServer(SocketAddress.inetSocketAddress(node.port(), "127.0.0.1"))
                .setHost(host)
                .setPort(node.port())
                .setURI(type.endsWith("grpc") ? "/a.Service/Method" : "/healthz")
                .putHeader("Content-Type", type);
        statuses.add(http2.request(request).compose(HttpClientRequest::send).await().statusCode());
      }
    }
    http2.close().await();

    // The 405 is gRPC's, which takes only POST.
    assertThat(statuses).containsExactly(200, 403, 405, 403);
  }

  @Test
  void answersALargeUploadThatAsksToUpgradeInHttp1() throws Exception {
    String body = "{\"query\":\"SELECT 1\"" + " ".repeat(3 << 20) + "}";
    var request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:" + node.port() + "/bigquery/v2/projects/local/queries"))
            .POST(HttpRequest.BodyPublishers.ofString(body));

    try (var client = java.net.http.HttpClient.newHttpClient()) {
      HttpResponse<String> reply =
          client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      assertThat(reply.version() + " " + reply.statusCode()).isEqualTo("HTTP_1_1 200");
    }
  }

  @Test
  void namesAMethodThatItLacks() {
    assertThatThrownBy(() -> first.call("Rewind", WriteStream.newBuilder(), WriteStream.parser()))
        .hasMessageStartingWith("UNIMPLEMENTED")
        .hasMessageContaining("BigQueryWrite/Rewind");
  }
}
