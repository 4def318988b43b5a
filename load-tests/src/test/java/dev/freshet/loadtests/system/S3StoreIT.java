package dev.freshet.loadtests.system;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.BlobStoreContract;
import dev.freshet.storage.s3.S3Options;
import dev.freshet.storage.s3.S3Store;
import dev.freshet.storage.s3.TestCredentials;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/// The stores' contract, on a real S3 server.
class S3StoreIT extends BlobStoreContract {
  private static SeaweedFs seaweed;

  private final BlobStore store =
      new S3Store(
          S3Options.of(
              "s3://" + SeaweedFs.BUCKET + "/" + UUID.randomUUID(),
              seaweed.endpoint(),
              TestCredentials.REGION,
              null));

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    seaweed = new SeaweedFs(folder);
  }

  @AfterEach
  void disconnect() {
    store.close();
  }

  @AfterAll
  static void stop() {
    seaweed.close();
  }

  @Override
  protected BlobStore connect() {
    return store;
  }
}
