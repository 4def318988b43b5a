package dev.freshet.storage.s3;

import static dev.freshet.storage.s3.MockS3.Answer.CUT;
import static dev.freshet.storage.s3.MockS3.Answer.LOST;
import static dev.freshet.storage.s3.MockS3.Answer.STALLED;
import static dev.freshet.storage.s3.MockS3.Answer.WHOLE;
import static dev.freshet.storage.type.ScalarType.INT64;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.BlobStoreContract;
import dev.freshet.storage.blob.DiskCache;
import dev.freshet.storage.blob.Probe;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.s3.MockS3.Fault;
import dev.freshet.storage.s3.MockS3.Refuse;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The store against a server that fails on demand. The system tests use a real one.
class S3StoreTest extends BlobStoreContract {
  private static final S3Clients.Patience BRIEF =
      new S3Clients.Patience(Duration.ofSeconds(2), Duration.ofMillis(32), Duration.ofMinutes(1));
  private static final Fault BUSY = new Refuse(503, "SlowDown");
  private static final Fault BROKEN = new Refuse(500, "InternalError");
  private static final byte[] CONTENT = {1, 2, 3, 4, 5, 6};

  private MockS3 server;
  private BlobStore store;

  @BeforeEach
  void start() throws IOException {
    TestCredentials.install();
    server = new MockS3();
    store = open("s3://lake/some/prefix");
  }

  @AfterEach
  void stop() {
    store.close();
    server.close();
  }

  @Override
  protected BlobStore connect() {
    return store;
  }

  private BlobStore open(String url) {
    return new S3Store(S3Options.of(url, server.endpoint(), TestCredentials.REGION, null), BRIEF);
  }

  private void next(Fault... faults) {
    server.faults.addAll(List.of(faults));
  }

  @Test
  void readsOutlastErrorsAndBodiesThatBreakOff() {
    store.createIfAbsent("a", CONTENT);
    next(BROKEN, BUSY, LOST, CUT, STALLED);
    assertThat(store.read("a").orElseThrow()).isEqualTo(CONTENT);
    Blob blob = store.open("a");
    next(BROKEN, BUSY, LOST, CUT, STALLED);
    assertThat(blob.read(1, 4).toArray(JAVA_BYTE)).containsExactly(2, 3, 4, 5);
    next(BROKEN, CUT);
    assertThat(store.list("")).containsExactly("a");
    assertThat(server.faults).isEmpty();
  }

  @Test
  void retriesAreBounded() {
    store.createIfAbsent("a", CONTENT);
    Blob blob = store.open("a");
    server.faults.addAll(Collections.nCopies(S3Clients.MAX_ATTEMPTS + 1, CUT));
    assertThatThrownBy(() -> blob.read(0, 6))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll("s3://lake/some/prefix/a", "cut short");
    assertThat(server.faults).hasSize(1);
  }

  @Test
  void aCreateThatLandedUnheardIsOursAndAnothersIsNot() {
    next(LOST);
    assertThat(store.createIfAbsent("a", CONTENT)).isTrue();
    next(LOST);
    assertThat(store.createIfAbsent("a", CONTENT)).isFalse();
  }

  @Test
  void aConflictIsAskedAgain() {
    next(new Refuse(409, "ConditionalRequestConflict"));
    assertThat(store.createIfAbsent("a", CONTENT)).isTrue();
  }

  @Test
  void anUnknownOutcomeIsNeitherWonNorLost() {
    next(LOST);
    server.faults.addAll(Collections.nCopies(S3Clients.MAX_ATTEMPTS - 1, BROKEN));
    assertThatThrownBy(() -> store.createIfAbsent("a", CONTENT))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("HTTP 500 InternalError");
    assertThat(store.read("a")).isPresent();
  }

  @Test
  void anUploadOutlastsAFailedPartAndAnUnheardCompletion() {
    byte[] content = new byte[Upload.PART_BYTES + 1];
    content[0] = 1;
    content[Upload.PART_BYTES] = 2;
    try (BlobOutput output = store.create("big")) {
      next(WHOLE, BROKEN, LOST);
      output.write(content);
      next(WHOLE, LOST);
      output.finish();
    }
    assertThat(store.read("big").orElseThrow()).isEqualTo(content);
    assertThat(server.faults).isEmpty();
  }

  @Test
  void anUploadThatTheServerForgotFails() {
    try (BlobOutput output = store.create("big")) {
      output.write(new byte[Upload.PART_BYTES + 1]);
      next(WHOLE, new Refuse(404, "NoSuchUpload"));
      assertThatThrownBy(output::finish).isInstanceOf(UncheckedIOException.class);
    }
  }

  @Test
  void aCancelledUploadIsAborted() {
    try (BlobOutput output = store.create("big")) {
      output.write(new byte[Upload.PART_BYTES + 1]);
      assertThat(server.unfinishedUploads()).isOne();
      Thread.currentThread().interrupt();
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(server.unfinishedUploads()).isZero();
  }

  @Test
  void aWholeObjectIsNotTakenForARange() {
    store.createIfAbsent("a", CONTENT);
    server.ignoresRanges = true;
    assertThatThrownBy(() -> store.open("a").read(2, 2))
        .hasMessageContaining("sent 6 bytes for a range of 2");
  }

  @Test
  void aServerThatIgnoresIfNoneMatchIsRefused() {
    server.ignoreIfNoneMatch();
    assertThatThrownBy(() -> Probe.requireCreateIfAbsent(store))
        .isInstanceOf(FreshetException.class)
        .hasMessageContainingAll("s3://lake/some/prefix/", "create-if-absent", "If-None-Match");
    assertThat(store.list("")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "404, NoSuchBucket, there is no bucket named lake",
    "404, '', the server answered HTTP 404",
    "403, InvalidAccessKeyId, access is denied",
    "501, NotImplemented, HTTP 501 NotImplemented",
  })
  void aRefusalIsExplainedAtOnceAndNeverTakenForAbsence(int status, String code, String cause) {
    next(new Refuse(status, code));
    assertThatThrownBy(() -> store.read("a"))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining(cause);
    assertThat(server.requests).hasValue(1);
  }

  @Test
  void theWrongRegionIsNamed() {
    server.region = "eu-north-1";
    next(new Refuse(301, "PermanentRedirect"));
    assertThatThrownBy(() -> store.read("a"))
        .hasMessageContaining("the bucket is in region eu-north-1, not us-east-1");
  }

  @Test
  void anEndpointThatIsDownIsNamed() {
    server.close();
    assertThatThrownBy(() -> store.read("a"))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll(server.endpoint().getAuthority(), "Connection refused");
  }

  @Test
  void preparedSegmentsNeedNoMoreRequestsForTheirStatistics(@TempDir Path cache) {
    TableColumn column = new TableColumn(1, Field.of("n", INT64));
    List<DataFile> files = new ArrayList<>();
    for (long n = 0; n < 40; n++) {
      Layout layout = new Layout(List.of(column), null, List.of());
      TableWriter writer = new TableWriter(store, new DatasetName("p", "d"), layout);
      writer.append(Batch.of(List.of(INT64), List.of(List.of(n))));
      files.addAll(writer.finish());
    }
    Segments segments = new Segments(store, new DiskCache(cache, 0));
    segments.prepare(files, List.of(column));
    server.requests.set(0);
    segments.prepare(files, List.of(column));
    assertThat(segments.open(files.getLast()).statistics(column).max().get(0)).isEqualTo(39L);
    assertThat(server.requests).hasValue(0);
    assertThat(segments.distinctValues(files, column)).isEqualTo(40);
  }

  @Test
  void prefixesAreSeparateStores() {
    store.createIfAbsent("a", CONTENT);
    try (BlobStore sibling = open("s3://lake/some/pre");
        BlobStore same = open("s3://lake/some/prefix/");
        BlobStore whole = open("s3://lake")) {
      assertThat(sibling.list("")).isEmpty();
      assertThat(same.list("")).containsExactly("a");
      assertThat(whole.list("")).containsExactly("some/prefix/a");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3://", "s3:///x", "s3://a//b", "s3://a/../b", "s3://host:9000/bucket"})
  void aMalformedUrlIsRefused(String url) {
    assertThatThrownBy(() -> open(url)).hasMessageContaining("s3://bucket/prefix, not " + url);
  }

  @Test
  void anEndpointNeedsItsScheme() {
    assertThatThrownBy(() -> S3Options.of("s3://lake", URI.create("localhost:8333"), null, null))
        .hasMessageContaining("a URL such as http://");
  }
}
