package dev.freshet.storage.blob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryStoreTest extends BlobStoreContract {
  @TempDir Path directory;

  @Override
  protected BlobStore connect() {
    return new DirectoryStore(directory.resolve("new/store"));
  }

  @Test
  void filesLeftByACrashAreHiddenAndSweptOnceOld() throws IOException {
    connect().createIfAbsent("kept", new byte[1]);
    Path temporaries = directory.resolve("new/store/.tmp");
    assertThat(temporaries).isEmptyDirectory();
    Path recent = Files.write(temporaries.resolve("recent"), new byte[1]);
    Path old = Files.write(temporaries.resolve("old"), new byte[1]);
    Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(2))));

    assertThat(connect().list("")).containsExactly("kept");
    assertThat(old).as("a reader changes nothing").exists();
    connect().createIfAbsent("new", new byte[1]);
    assertThat(recent).exists();
    assertThat(old).doesNotExist();
  }

  @Test
  void finishingNeverReplacesAnObject() {
    connect().createIfAbsent("a", new byte[] {1});
    try (BlobOutput output = connect().create("a")) {
      assertThatThrownBy(output::finish).isInstanceOf(UncheckedIOException.class);
    }
    assertThat(connect().read("a").orElseThrow()).containsExactly(1);
  }
}
