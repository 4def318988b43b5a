package dev.freshet.server.api.rest;

import dev.freshet.server.history.JobKey;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.JsonFields;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/// `jobs.insert` with data, by Google's multipart and resumable upload protocols.
final class UploadRoutes {
  private static final int RESUME_INCOMPLETE = 308;

  private final JobService service;
  private final JobRoutes jobs;
  private final Spool spool;
  private final ResumableUploads resumable;

  UploadRoutes(JobService service, JobRoutes jobs, Spool spool, ResumableUploads resumable) {
    this.service = service;
    this.jobs = jobs;
    this.spool = spool;
    this.resumable = resumable;
  }

  Reply upload(Call call) throws IOException, InterruptedException {
    JsonFields query = call.query();
    if (query.has("upload_id")) {
      return chunk(call, query.requiredText("upload_id"));
    }
    return switch (query.text("uploadType", "")) {
      case "multipart" -> Reply.json(jobs.soon(multipart(call), call));
      case "resumable" -> begin(call);
      default -> throw query.invalid("uploadType", "multipart or resumable");
    };
  }

  private JobKey multipart(Call call) throws IOException {
    Path file = spool.create();
    try {
      JobSpec spec = MultipartUpload.read(call, file);
      load(call, spec, file);
      return spec.key();
    } catch (IOException | RuntimeException failure) {
      spool.delete(file);
      throw failure;
    }
  }

  private Reply begin(Call call) throws IOException {
    JobSpec spec = JobSpecs.ofUpload(call, call.json());
    service.history().requireUnused(spec); // Better now than after the last byte.
    String id = resumable.begin(spec);
    String location = call.url() + "?uploadType=resumable&upload_id=" + id;
    return Reply.empty(200, Map.of("Location", location, "X-GUploader-UploadID", id));
  }

  private Reply chunk(Call call, String id) throws IOException, InterruptedException {
    ContentRange range = ContentRange.parse(call.header("Content-Range"));
    return switch (resumable.append(
        call.user(), id, range, call.content(), (spec, file) -> load(call, spec, file))) {
      case ResumableUploads.Progress.Incomplete(long received) ->
          Reply.empty(
              RESUME_INCOMPLETE,
              received == 0 ? Map.of() : Map.of("Range", "bytes=0-" + (received - 1)));
      case ResumableUploads.Progress.Loading(String jobId) ->
          Reply.json(jobs.soon(new JobKey(call.project(), jobId), call));
    };
  }

  private void load(Call call, JobSpec spec, Path file) {
    service.submit(call.user(), spec, file, () -> spool.delete(file));
  }
}
