package dev.freshet.server.api.rest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The page of `jobs.list` that a client asks for. A token names the job that the page starts at.
record JobListing(Predicate<JobRecord> filter, int maxJobs, boolean full) {
  private static final int USUAL_JOBS = 50;
  private static final int MAX_JOBS = 1_000;
  private static final Pattern TOKEN = Pattern.compile("(\\d{1,18})\\.([\\w-]+)");
  private static final List<String> STATES = List.of("DONE", "PENDING", "RUNNING");

  static JobListing of(Call call) {
    JsonFields query = call.query();
    String projection = query.text("projection", "minimal").toLowerCase(Locale.ROOT);
    if (!projection.equals("minimal") && !projection.equals("full")) {
      throw query.invalid("projection", "full or minimal");
    }
    List<String> states =
        call.queryValues("stateFilter").stream().map(s -> s.toUpperCase(Locale.ROOT)).toList();
    if (!STATES.containsAll(states)) {
      throw query.invalid("stateFilter", "done, pending or running");
    }
    long earliest = query.count("minCreationTime", 0);
    long latest = query.count("maxCreationTime", Long.MAX_VALUE);
    String parent = query.text("parentJobId", "");
    Predicate<JobRecord> filter =
        job ->
            job.createdMillis() >= earliest
                && job.createdMillis() <= latest
                && (states.isEmpty() || states.contains(job.state()))
                && parent.equals(requireNonNullElse(job.spec().parentJobId(), ""));
    long maxJobs = query.count("maxResults", 0);
    return new JobListing(
        filter.and(startingAt(query)),
        maxJobs == 0 ? USUAL_JOBS : (int) Math.min(maxJobs, MAX_JOBS),
        projection.equals("full"));
  }

  private static Predicate<JobRecord> startingAt(JsonFields query) {
    String token = query.text("pageToken", "");
    if (token.isEmpty()) {
      return _ -> true;
    }
    Matcher parts = TOKEN.matcher(token);
    if (!parts.matches()) {
      throw query.invalid("pageToken", "the nextPageToken of an earlier page");
    }
    long millis = Long.parseLong(parts.group(1));
    String id = parts.group(2);
    return job ->
        job.createdMillis() < millis
            || (job.createdMillis() == millis && job.spec().id().compareTo(id) <= 0);
  }

  ObjectNode page(Stream<JobRecord> newestFirst) {
    List<JobRecord> jobs = newestFirst.filter(filter).limit(maxJobs + 1L).toList();
    ObjectNode json = Json.object().put("kind", "bigquery#jobList");
    if (jobs.size() > maxJobs) {
      JobRecord next = jobs.getLast();
      json.put("nextPageToken", next.createdMillis() + "." + next.spec().id());
    }
    jobs.stream()
        .limit(maxJobs)
        .forEach(job -> json.withArrayProperty("jobs").add(JobResource.listed(job, full)));
    return json.put("etag", Integer.toHexString(json.hashCode()));
  }
}
