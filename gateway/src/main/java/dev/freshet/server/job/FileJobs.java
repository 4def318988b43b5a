package dev.freshet.server.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.function.Environment;
import dev.freshet.server.destination.Copier;
import dev.freshet.server.destination.CopyRequest;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.json.Json;
import dev.freshet.server.load.LoadResult;
import dev.freshet.server.load.Loader;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.result.StoredResults;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.Segments;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/// The jobs that run no SQL. Each blocks, stops at an interrupt, and gives BigQuery's statistics
/// for its kind.
final class FileJobs {
  private final Loader loader;
  private final Copier copier;
  private final StoredResults results;

  FileJobs(Catalog catalog, Segments segments, Mixer mixer, StoredResults results) {
    this.results = results;
    copier = new Copier(catalog, segments);
    loader = new Loader(catalog, segments, mixer);
  }

  /// Checks what can be refused before there is a job, and returns the work.
  ///
  /// @param upload the data that came with a load, if any
  Callable<JsonNode> prepare(JobSpec spec, @Nullable Path upload) {
    return switch (spec.kind()) {
      case LOAD -> {
        if (upload == null) {
          throw FreshetException.notImplemented("loading from sourceUris; upload the file instead");
        }
        yield () -> load(spec, upload);
      }
      case COPY -> {
        CopyRequest request = CopyRequest.parse(spec.project(), spec.details());
        yield () -> copy(request);
      }
      case EXTRACT -> throw FreshetException.notImplemented("extract jobs");
      case QUERY -> throw new IllegalArgumentException("A query is a script");
    };
  }

  private JsonNode copy(CopyRequest request) {
    request.sources().forEach(source -> results.materialize(source.table()));
    Copier.Copied copied = copier.copy(request);
    return Json.object()
        .put("copiedRows", Long.toString(copied.rows()))
        .put("copiedLogicalBytes", Long.toString(copied.logicalBytes()));
  }

  private JsonNode load(JobSpec spec, Path upload) {
    var environment = Environment.of(JobRequest.DEFAULT_TIME_ZONE, Instant.now());
    LoadResult result = loader.load(spec.project(), spec.details(), upload, environment);
    ObjectNode json =
        Json.object()
            .put("inputFiles", "1")
            .put("inputFileBytes", Long.toString(result.inputBytes()))
            .put("outputRows", Long.toString(result.outputRows()))
            .put("outputBytes", Long.toString(result.outputBytes()));
    result.notes().forEach(note -> json.withArrayProperty("freshetNotes").add(note));
    return json;
  }
}
