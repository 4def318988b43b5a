package dev.freshet.storage.location;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.BlobOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// An allowed folder that has the store in it, and links that lead out of it.
class DiskTest {
  @TempDir Path root;
  private Locations locations;

  @BeforeEach
  void allow() throws IOException {
    for (String file : List.of("in/a.csv", "in/deep/b.csv", "in/store/c.csv", "inbox/d.csv")) {
      Files.createDirectories(root.resolve(file).getParent());
      Files.writeString(root.resolve(file), file);
    }
    Files.createSymbolicLink(root.resolve("in/out"), root.resolve("inbox"));
    Files.createSymbolicLink(root.resolve("in/data"), root.resolve("in/store"));
    Files.createSymbolicLink(root.resolve("in/d.txt"), root.resolve("inbox/d.csv"));
    Files.createSymbolicLink(root.resolve("in/loose"), root.resolve("inbox/new"));
    locations = new Locations(List.of(at("in")), List.of(at("in/store")), _ -> null);
  }

  private Address at(String path) {
    return Address.parse("file://" + root + "/" + path);
  }

  @Test
  void listsNeitherTheStoreNorLinkedFolders() {
    assertThat(locations.list(at("in/*.csv"))).containsExactly(at("in/a.csv"), at("in/deep/b.csv"));
    assertThat(locations.list(at("in/de*"))).containsExactly(at("in/deep/b.csv"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "inbox/d.csv",
        "in/../inbox/d.csv",
        "in/out/d.csv",
        "in/d.txt",
        "in/store/c.csv",
        "in/data/c.csv",
        "in/loose",
        "in/loose/e.csv",
        "in/out/new/e.csv"
      })
  void refusesWhatLeadsOutside(String path) {
    String refusal = "(Access Denied|Invalid URI).*";
    assertThatThrownBy(() -> locations.open(at(path))).hasMessageMatching(refusal);
    assertThatThrownBy(() -> locations.create(at(path))).hasMessageMatching(refusal);
    assertThat(root.resolve("inbox").toFile().list()).containsExactly("d.csv");
  }

  @Test
  void replacesAFileOnlyWhenTheNewOneIsWhole() {
    try (BlobOutput out = locations.create(at("in/deep/b.csv"))) {
      out.write(new byte[] {'x'});
    }
    assertThat(root.resolve("in/deep").toFile().list()).containsExactly("b.csv");
    assertThat(root.resolve("in/deep/b.csv")).hasContent("in/deep/b.csv");
  }

  @Test
  void refusesToAllowTheStoreUnderAnotherName() {
    assertThatThrownBy(
            () -> new Locations(List.of(at("in/data")), List.of(at("in/store")), _ -> null))
        .hasMessageContaining("outside the store");
  }
}
