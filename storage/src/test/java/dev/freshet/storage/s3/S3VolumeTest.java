package dev.freshet.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.location.Locations;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Allowed locations in a bucket that also holds the store.
class S3VolumeTest {
  private static MockS3 server;
  private static S3Volume bucket;
  private static Locations locations;

  @BeforeAll
  static void start() throws IOException {
    TestCredentials.install();
    server = new MockS3();
    bucket = new S3Volume(new S3Options(MockS3.BUCKET, "", server.endpoint(), "us-east-1", null));
    locations =
        new Locations(
            List.of(Address.parse("s3://lake/in"), Address.parse("gs://lake/in/")),
            List.of(Address.parse("s3://lake/in/store/")),
            _ -> bucket);
    for (String key :
        List.of("in/b+1.csv", "in/deep/a.csv", "in/a.txt", "in/store/x.csv", "inbox/c.csv")) {
      try (BlobOutput out = bucket.create(key)) {
        out.write(key.getBytes(UTF_8));
        out.finish();
      }
    }
  }

  @AfterAll
  static void stop() {
    bucket.close();
    server.close();
  }

  @Test
  void listsAndReadsAllButTheStore() throws IOException {
    List<Address> files = locations.list(Address.parse("gs://lake/in/*.csv"));
    assertThat(files).hasToString("[gs://lake/in/b+1.csv, gs://lake/in/deep/a.csv]");
    try (InputStream in = locations.open(files.getFirst())) {
      assertThat(in).hasContent("in/b+1.csv");
    }
    assertThatThrownBy(() -> locations.open(Address.parse("s3://lake/in/none.csv")))
        .hasMessage("Not found: URI s3://lake/in/none.csv");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3://lake/inbox/c.csv",
        "s3://lake/in*",
        "s3://lake/in/../inbox/c.csv",
        "s3://lake/in//store/x.csv",
        "s3://lake/in/store/x.csv",
        "gs://lake/in/store/x.csv",
        "s3://lakes/in/a.txt",
        "file:///in/a.txt"
      })
  void refusesWhatIsOutsideWithoutAsking(String uri) {
    int requests = server.requests.get();
    assertThatThrownBy(() -> locations.open(Address.parse(uri)))
        .hasMessageMatching("(Access Denied|Invalid URI).*");
    assertThatThrownBy(() -> locations.create(Address.parse(uri)))
        .isInstanceOf(FreshetException.class);
    assertThatThrownBy(() -> locations.list(Address.parse(uri)))
        .isInstanceOf(FreshetException.class);
    assertThat(server.requests).hasValue(requests);
  }

  @Test
  void refusesToAllowTheStore() {
    List<Address> store = List.of(Address.parse("s3://lake/store/"));
    assertThatThrownBy(
            () -> new Locations(List.of(Address.parse("gs://lake/store")), store, _ -> bucket))
        .hasMessageContaining("outside the store");
  }
}
