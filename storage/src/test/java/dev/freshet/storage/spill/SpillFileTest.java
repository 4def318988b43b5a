package dev.freshet.storage.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFileTest {
  @TempDir Path folder;

  private static Batch text(String value) {
    return Batch.of(List.of(ScalarType.STRING), List.of(List.of(value)));
  }

  @Test
  void aFileInUseHasNoNameToLeaveBehind() {
    String wide = "é".repeat(500_000);
    SpillSpace space = SpillSpace.open(folder);
    try (SpillFile file = space.newFile()) {
      SpillFile.Block first = file.write(text(wide));
      SpillFile.Block second = file.write(text("short"));

      assertThat(folder).isEmptyDirectory();
      assertThat(second.read().row(0)).containsExactly("short");
      assertThat(first.read().row(0)).containsExactly(wide);
      assertThat(space.writtenBytes()).isEqualTo(first.bytes() + second.bytes());
    }
  }

  @Test
  void aFolderThatTakesNoFileIsNamed() throws IOException {
    Path spill = folder.resolve("spill");
    SpillSpace space = SpillSpace.open(spill);
    Files.delete(spill);
    Files.createFile(spill);

    assertThatThrownBy(() -> space.newFile().write(text("x")))
        .hasMessageStartingWith("Resources exceeded: cannot spill to " + spill);
    assertThatThrownBy(() -> SpillSpace.open(spill)).hasMessageEndingWith("see --spill-dir");
  }
}
