package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.history.JobHistory;
import dev.freshet.server.history.JobKey;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.IOException;
import java.util.stream.Stream;

/// The `jobs` methods, except for uploads.
final class JobRoutes {
  private final JobService service;
  private final JobHistory history;

  JobRoutes(JobService service) {
    this.service = service;
    this.history = service.history();
  }

  Reply query(Call call) throws IOException, InterruptedException {
    ObjectNode request = call.json();
    ResultPage page = ResultPage.of(new JsonFields(request, ""));
    JobSpec spec = JobSpecs.of(call, QueryConfiguration.asJob(call.user(), request));
    ObjectNode reply =
        Json.object().put("kind", "bigquery#queryResponse").put("location", spec.location());
    if (spec.isDryRun()) {
      return page.of(dryRun(call, spec), service.results(), reply);
    }
    startOnce(call, spec, request.hasNonNull("requestId"));
    JobResource.putSession(reply, spec);
    JobResource.putCreationReason(reply.put("queryId", spec.id()), spec);
    return page.of(
        readable(call, history.await(spec.key(), page.patience())), service.results(), reply);
  }

  Reply getQueryResults(Call call) throws InterruptedException {
    ResultPage page = ResultPage.of(call.query());
    JobRecord job = readable(call, history.await(key(call), page.patience()));
    ObjectNode reply =
        Json.object()
            .put("kind", "bigquery#getQueryResultsResponse")
            .put("etag", JobResource.etag(job));
    return page.of(job, service.results(), reply);
  }

  Reply insert(Call call) throws IOException, InterruptedException {
    JobSpec spec = JobSpecs.of(call, call.json());
    if (spec.isDryRun()) {
      return Reply.json(JobResource.of(dryRun(call, spec), call));
    }
    if (spec.kind() == JobSpec.Kind.QUERY) {
      var _ = service.submit(spec, QueryConfiguration.read(call.user(), spec), true);
    } else {
      service.submit(call.user(), spec, null, () -> {});
    }
    return Reply.json(soon(spec.key(), call));
  }

  Reply get(Call call) {
    return Reply.json(JobResource.of(owned(call, history.get(key(call))), call));
  }

  Reply list(Call call) {
    boolean ofAll = call.query().flag("allUsers", false) && call.user().isAdmin();
    Stream<JobRecord> jobs =
        history
            .list(call.project())
            .filter(job -> ofAll || job.spec().user().equals(call.user().name()));
    return Reply.json(JobListing.of(call).page(jobs));
  }

  Reply cancel(Call call) throws InterruptedException {
    owned(call, history.get(key(call)));
    history.cancel(key(call));
    ObjectNode reply = Json.object().put("kind", "bigquery#jobCancelResponse");
    reply.set("job", soon(key(call), call));
    return Reply.json(reply);
  }

  Reply delete(Call call) {
    owned(call, history.get(key(call)));
    history.delete(key(call));
    return Reply.json(Json.object());
  }

  /// The job once it has ended, or as it is after a brief wait.
  ObjectNode soon(JobKey key, Call call) throws InterruptedException {
    return JobResource.of(owned(call, history.await(key, JobResource.BRIEF_WAIT)), call);
  }

  /// A request that is sent again finds the job that it started, unless the node was too busy for
  /// that one to do anything. A script's failure has a position, and may follow its changes.
  private void startOnce(Call call, JobSpec spec, boolean mayExist) {
    if (start(call, spec, mayExist)) {
      return;
    }
    FreshetException failure = owned(call, history.get(spec.key())).failure();
    if (failure != null
        && failure.reason() == Reason.RATE_LIMIT_EXCEEDED
        && failure.position() == null) {
      history.delete(spec.key());
      start(call, spec, true);
    }
  }

  /// Returns false if the id is taken.
  private boolean start(Call call, JobSpec spec, boolean mayExist) {
    try {
      var _ = service.submit(spec, QueryConfiguration.read(call.user(), spec), mayExist);
      return true;
    } catch (FreshetException refused) {
      if (refused.reason() != Reason.DUPLICATE) {
        throw refused;
      }
      return false;
    }
  }

  /// There is no job to carry a dry run's failure, so it is the request's.
  private JobRecord dryRun(Call call, JobSpec spec) {
    JobRecord done = service.submit(spec, QueryConfiguration.read(call.user(), spec), false).join();
    FreshetException failure = done.failure();
    if (failure != null) {
      throw failure;
    }
    return done;
  }

  private static JobRecord owned(Call call, JobRecord job) {
    call.user().requireOwner(job.spec().user(), "Job " + job.spec().fullId());
    return job;
  }

  /// A job's rows may be a destination table's, which its user can no longer read.
  private static JobRecord readable(Call call, JobRecord job) {
    JobRecord.Ending ending = owned(call, job).ending();
    JobRecord.Result result = ending == null ? null : ending.result();
    if (result != null) {
      call.permissions().require(AccessRole.READER, result.table());
    }
    return job;
  }

  private static JobKey key(Call call) {
    return new JobKey(call.project(), call.path("job"));
  }
}
