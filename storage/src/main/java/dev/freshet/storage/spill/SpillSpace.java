package dev.freshet.storage.spill;

import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.LongAdder;

/// Where spill files go, and a count of what was written to those made here.
public final class SpillSpace {
  private final Path folder;
  private final boolean forced;
  private final LongAdder writtenBytes = new LongAdder();

  private SpillSpace(Path folder, boolean forced) {
    this.folder = folder;
    this.forced = forced;
  }

  /// The system's temporary folder.
  public static Path defaultFolder() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  /// A node's space. It makes the folder, and refuses one that takes no file.
  public static SpillSpace open(Path folder) {
    try {
      Path file = Files.createTempFile(Files.createDirectories(folder), SpillFile.PREFIX, null);
      Files.write(file, new byte[1], StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw FreshetException.invalid(
          "Cannot write spill files in " + folder + " (" + e + "); see --spill-dir");
    }
    return new SpillSpace(folder, false);
  }

  /// The same folder for a query, which may want spilling whether or not memory is short.
  public SpillSpace forQuery(boolean alwaysSpill) {
    return new SpillSpace(folder, alwaysSpill);
  }

  /// The same space with a count of its own.
  public SpillSpace fork() {
    return new SpillSpace(folder, forced);
  }

  /// Whether whatever can spill should, as if memory had run out.
  public boolean isForced() {
    return forced;
  }

  /// A file that costs nothing until it is written to.
  public SpillFile newFile() {
    return new SpillFile(folder, writtenBytes);
  }

  public long writtenBytes() {
    return writtenBytes.sum();
  }
}
