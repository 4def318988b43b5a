package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.IOException;

/// The `jobs` methods, except for uploads.
final class JobRoutes {
  private final JobService service;
  private final JobRegistry registry;

  JobRoutes(JobService service, JobRegistry registry) {
    this.service = service;
    this.registry = registry;
  }

  Reply query(Call call) throws IOException, InterruptedException {
    ObjectNode request = call.json();
    ResultPage page = ResultPage.of(new JsonFields(request, ""));
    JobSpec spec = JobSpec.of(call.project(), QueryConfiguration.asJob(request));
    ObjectNode reply =
        Json.object()
            .put("kind", "bigquery#queryResponse")
            .put("queryId", spec.id())
            .put("location", spec.location());
    return page.await(startOnce(spec), reply);
  }

  Reply getQueryResults(Call call) throws InterruptedException {
    ObjectNode reply = Json.object().put("kind", "bigquery#getQueryResultsResponse");
    return ResultPage.of(call.query()).await(job(call), reply);
  }

  Reply insert(Call call) throws IOException, InterruptedException {
    JobSpec spec = JobSpec.of(call.project(), call.json());
    if (spec.kind() == JobSpec.Kind.LOAD) {
      throw FreshetException.notImplemented("loading from sourceUris; upload the file instead");
    }
    return Reply.json(JobResource.soon(start(spec)));
  }

  Reply get(Call call) {
    return Reply.json(JobResource.now(job(call)));
  }

  Reply cancel(Call call) throws InterruptedException {
    JobRecord job = job(call);
    job.cancel("User requested cancellation");
    ObjectNode reply = Json.object().put("kind", "bigquery#jobCancelResponse");
    reply.set("job", JobResource.soon(job));
    return Reply.json(reply);
  }

  private JobRecord job(Call call) {
    return registry.get(call.project(), call.path("job"));
  }

  private JobRecord start(JobSpec spec) {
    return registry.start(spec, service.script(QueryConfiguration.read(spec)), () -> {});
  }

  /// A `jobs.query` that is sent again finds the job that it started the first time.
  private JobRecord startOnce(JobSpec spec) {
    try {
      return start(spec);
    } catch (FreshetException refused) {
      if (refused.reason() != Reason.DUPLICATE) {
        throw refused;
      }
      return registry.get(spec.project(), spec.id());
    }
  }
}
