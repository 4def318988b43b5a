package dev.freshet.server.job;

import dev.freshet.server.history.JobRecord;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

/// Counts and times the jobs that end on this gateway.
final class JobMeters {
  private final Histogram durations =
      Histogram.builder()
          .name("freshet_job_duration_seconds")
          .help("Jobs that have ended on this node, by outcome: ok, or the error's reason")
          .labelNames("kind", "outcome")
          .classicOnly()
          .classicUpperBounds(0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, 600)
          .withoutExemplars()
          .build();
  private final Counter processed =
      Counter.builder()
          .name("freshet_job_processed_bytes_total")
          .help("The bytesProcessed of this node's queries")
          .withoutExemplars()
          .build();
  private final Counter refused =
      Counter.builder()
          .name("freshet_jobs_refused_total")
          .help("Jobs that this node turned away before they began")
          .withoutExemplars()
          .build();

  void ended(JobRecord job, String outcome, long millis) {
    durations.labelValues(job.spec().kind().field(), outcome).observe(millis / 1000.0);
    processed.inc(job.statistics().path("totalBytesProcessed").asLong());
  }

  void refused() {
    refused.inc();
  }

  void register(PrometheusRegistry registry) {
    registry.register(durations);
    registry.register(processed);
    registry.register(refused);
  }
}
