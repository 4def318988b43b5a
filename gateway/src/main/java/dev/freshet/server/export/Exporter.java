package dev.freshet.server.export;

import dev.freshet.engine.plan.Step;
import dev.freshet.server.load.Staging;
import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.export.ExportFile;
import dev.freshet.storage.format.Blobs;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.location.Locations;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/// Runs exports. The shards encode files into the store, and they are copied out only once all are
/// whole, so a query that fails or runs again leaves nothing at the destination.
public final class Exporter {
  /// A lane starts another file once one has this size.
  private static final long FILE_BYTES = 256 << 20;

  private static final int COPY_BYTES = 4 << 20;
  private static final int CONCURRENT_COPIES = 4;
  private static final Pattern FILE_NUMBER = Pattern.compile("\\d{12}");

  /// What was exported.
  ///
  /// @param fileCounts for each URI
  public record Exported(List<Integer> fileCounts, long rows) {}

  private final BlobStore store;
  private final Locations locations;

  public Exporter(BlobStore store, Locations locations) {
    this.store = store;
    this.locations = locations;
  }

  /// Exports rows of `fields`. It blocks, and an interrupt cancels it.
  ///
  /// @param run runs the plan that ends in a step, and gives that step's files
  public Exported export(
      ExportRequest request,
      List<Field> fields,
      Instant now,
      Function<Step.Export, List<DataFile>> run) {
    List<Address> uris = request.uris();
    uris.forEach(locations::check);
    ExportFile.check(fields, request.options());
    requireRoom(request);
    try (Staging staging = new Staging(store, now)) {
      long fileBytes = uris.getFirst().hasWildcard() ? FILE_BYTES : Long.MAX_VALUE;
      var step = new Step.Export(fields, request.options(), staging.key("out-"), fileBytes);
      List<DataFile> files = new ArrayList<>(run.apply(step));
      // Even no rows make a file, with the header or the schema.
      while (files.size() < uris.size()) {
        try (var empty = new ExportFile(store, step.keyPrefix(), fields, request.options())) {
          files.add(empty.finish());
        }
      }
      requireRoom(request);
      List<Address> written =
          IntStream.range(0, files.size())
              .boxed()
              .gather(
                  Gatherers.mapConcurrent(
                      CONCURRENT_COPIES, i -> copy(files.get(i), address(uris, i))))
              .toList();
      uris.forEach(uri -> deleteLeftovers(uri, Set.copyOf(written)));
      return new Exported(
          IntStream.range(0, uris.size())
              .mapToObj(i -> Math.ceilDiv(files.size() - i, uris.size()))
              .toList(),
          files.stream().mapToLong(DataFile::rows).sum());
    }
  }

  private void requireRoom(ExportRequest request) {
    for (Address uri : request.overwrites() ? List.<Address>of() : request.uris()) {
      List<Address> present = locations.list(uri);
      if (!present.isEmpty()) {
        throw FreshetException.invalid(
            "The destination is not empty: "
                + present.getFirst()
                + " exists. Set overwrite = true to replace it");
      }
    }
  }

  /// Files are dealt to the URIs in turn.
  private static Address address(List<Address> uris, int file) {
    return uris.get(file % uris.size())
        .filledWith(String.format(Locale.ROOT, "%012d", file / uris.size()));
  }

  private Address copy(DataFile file, Address target) {
    Blob blob = store.open(file.key());
    try (BlobOutput out = locations.create(target)) {
      for (long offset = 0; offset < blob.size(); offset += COPY_BYTES) {
        if (Thread.currentThread().isInterrupted()) {
          throw new FreshetException(Reason.STOPPED, "The export was cancelled");
        }
        out.write(Blobs.read(blob, offset, (int) Math.min(COPY_BYTES, blob.size() - offset)));
      }
      out.finish();
    }
    return target;
  }

  /// An earlier export may have had more files, whose rows would be read back with these.
  private void deleteLeftovers(Address uri, Set<Address> written) {
    for (Address file : uri.hasWildcard() ? locations.list(uri) : List.<Address>of()) {
      if (!written.contains(file)
          && uri.match(file.path()).filter(FILE_NUMBER.asMatchPredicate()).isPresent()) {
        locations.delete(file);
      }
    }
  }
}
