package dev.freshet.server;

import dev.freshet.server.writestream.StoredStream;
import dev.freshet.storage.backup.Report;
import dev.freshet.storage.backup.StoreCheck;
import dev.freshet.storage.backup.StoreCopy;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DataFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;

/// Checks, backs up and restores stores. It needs no node, and disturbs none.
public final class StoreTools {
  private StoreTools() {}

  public static Report check(StoreOptions options) {
    try (BlobStore store = existing(options)) {
      return new StoreCheck(store, StoreTools::staged).run();
    }
  }

  public static Report backUp(StoreOptions store, StoreOptions backup) {
    return copy(store, backup, StoreCopy::backUp);
  }

  public static Report restore(StoreOptions backup, StoreOptions store) {
    return copy(backup, store, StoreCopy::restore);
  }

  private static Report copy(
      StoreOptions source, StoreOptions target, Function<StoreCopy, Report> run) {
    if (place(source).startsWith(place(target)) || place(target).startsWith(place(source))) {
      throw FreshetException.invalid(
          "A store and its backup must lie apart, unlike %s and %s"
              .formatted(place(source), place(target)));
    }
    try (BlobStore from = existing(source);
        BlobStore to = target.connect()) {
      return run.apply(new StoreCopy(from, to, StoreTools::staged));
    }
  }

  private static String place(StoreOptions options) {
    return switch (options) {
      case StoreOptions.Directory(Path path) -> path.toAbsolutePath().normalize() + "/";
      case StoreOptions.Bucket bucket -> bucket.s3().url();
    };
  }

  private static BlobStore existing(StoreOptions options) {
    if (options instanceof StoreOptions.Directory(Path path) && !Files.isDirectory(path)) {
      throw FreshetException.invalid("There is no store at " + path);
    }
    return options.connect();
  }

  private static Stream<DataFile> staged(Dataset dataset) {
    return StoredStream.stagedFiles(dataset, System.currentTimeMillis());
  }
}
