package dev.freshet.server.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.function.Environment;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.access.User;
import dev.freshet.server.destination.Copier;
import dev.freshet.server.destination.CopyRequest;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.export.ExportRequest;
import dev.freshet.server.export.Exporter;
import dev.freshet.server.export.Extractor;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.load.LoadRequest;
import dev.freshet.server.load.LoadResult;
import dev.freshet.server.load.Loader;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.result.StoredResults;
import dev.freshet.server.statement.Transfers;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.location.Locations;
import dev.freshet.storage.segment.Segments;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/// The jobs that run no SQL. Each blocks, stops at an interrupt, and gives BigQuery's statistics
/// for its kind.
final class FileJobs {
  private final Catalog catalog;
  private final Loader loader;
  private final Extractor extractor;
  private final FileStatements statements;
  private final Copier copier;
  private final StoredResults results;

  FileJobs(
      Catalog catalog, Segments segments, Mixer mixer, StoredResults results, Locations locations) {
    this.results = results;
    this.catalog = catalog;
    copier = new Copier(catalog, segments);
    loader = new Loader(catalog, segments, mixer, locations);
    var exporter = new Exporter(segments.store(), locations);
    extractor = new Extractor(catalog, segments, mixer, exporter);
    statements = new FileStatements(loader, exporter);
  }

  Transfers statements() {
    return statements;
  }

  /// Checks what can be refused before there is a job, and returns the work.
  ///
  /// @param upload the data that came with a load, if any
  Callable<JsonNode> prepare(User user, JobSpec spec, @Nullable Path upload) {
    var may = new Permissions(user, catalog::dataset);
    return switch (spec.kind()) {
      case LOAD -> {
        LoadRequest request = LoadRequest.parse(spec.project(), spec.details());
        may.require(AccessRole.WRITER, request.destination().table());
        if (!request.uris().isEmpty()) {
          may.requireLocations();
        }
        yield () ->
            statistics(
                loader.load(
                    request, upload, Environment.of(JobRequest.DEFAULT_TIME_ZONE, Instant.now())));
      }
      case COPY -> {
        CopyRequest request = CopyRequest.parse(spec.project(), spec.details());
        request.sources().forEach(source -> may.require(AccessRole.READER, source.table()));
        may.require(AccessRole.WRITER, request.destination().table());
        yield () -> copy(request);
      }
      case EXTRACT -> {
        JsonFields extract = new JsonFields(spec.details(), "configuration.extract");
        if (extract.has("sourceModel")) {
          throw FreshetException.notImplemented("extracting a model");
        }
        Decorated source = Decorated.parse(extract.object("sourceTable"), spec.project());
        ExportRequest request = ExportRequest.parse(extract, extract.object("freshet"), true);
        may.require(AccessRole.READER, source.table());
        may.requireLocations();
        yield () -> extract(source, request);
      }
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

  private JsonNode extract(Decorated source, ExportRequest request) {
    results.materialize(source.table());
    Extractor.Extracted result = extractor.extract(source, request, Instant.now());
    ObjectNode json = Json.object().put("inputBytes", Long.toString(result.inputBytes()));
    ArrayNode counts = json.putArray("destinationUriFileCounts");
    result.exported().fileCounts().forEach(count -> counts.add(count.toString()));
    return json;
  }

  static JsonNode statistics(LoadResult result) {
    ObjectNode json =
        Json.object()
            .put("inputFiles", Integer.toString(result.inputFiles()))
            .put("inputFileBytes", Long.toString(result.inputBytes()))
            .put("outputRows", Long.toString(result.outputRows()))
            .put("outputBytes", Long.toString(result.outputBytes()))
            .put("badRecords", Long.toString(result.badRows()));
    result.badRowCauses().forEach(cause -> json.withArrayProperty("freshetBadRecords").add(cause));
    result.notes().forEach(note -> json.withArrayProperty("freshetNotes").add(note));
    return json;
  }
}
