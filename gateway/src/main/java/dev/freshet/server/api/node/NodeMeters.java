package dev.freshet.server.api.node;

import dev.freshet.server.job.JobService;
import dev.freshet.shard.NodeRuntime;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.core.metrics.Counter;
import io.vertx.ext.web.RoutingContext;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/// What `/metrics` says.
public final class NodeMeters {
  private final NodeRuntime runtime;
  private final JobService jobs;
  private final MeterBinder storageMeters;
  private final Counter responses =
      Counter.builder()
          .name("freshet_http_responses_total")
          .help("HTTP responses by status")
          .labelNames("status")
          .withoutExemplars()
          .build();
  private @Nullable PrometheusMeterRegistry meters;

  public NodeMeters(NodeRuntime runtime, JobService jobs, MeterBinder storageMeters) {
    this.runtime = runtime;
    this.jobs = jobs;
    this.storageMeters = storageMeters;
  }

  /// The first handler of every request, so that refusals count too.
  public void countResponse(RoutingContext http) {
    http.addHeadersEndHandler(
        _ -> responses.labelValues(Integer.toString(http.response().getStatusCode())).inc());
    http.next();
  }

  /// Most meters only read counters, so start-up need not wait for their classes.
  synchronized String scrape() {
    if (meters == null) {
      meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
      meters.getPrometheusRegistry().register(responses);
      jobs.register(meters.getPrometheusRegistry());
      registerQueries(meters);
      registerProcess(meters);
      storageMeters.bindTo(meters);
    }
    return meters.scrape();
  }

  private void registerQueries(MeterRegistry registry) {
    Gauge.builder("freshet.cluster.members", runtime, node -> node.membership().members().size())
        .description("Nodes that this one works with, itself included")
        .register(registry);
    Gauge.builder("freshet.jobs.running", jobs, JobService::runningJobs)
        .description("Jobs of this node that run or wait for their turn")
        .register(registry);
    Gauge.builder("freshet.memory.charged.bytes", runtime, NodeRuntime::chargedBytes)
        .description("Memory that running queries hold on this node")
        .register(registry);
    Gauge.builder("freshet.memory.limit.bytes", runtime, NodeRuntime::queryMemoryBytes)
        .description("The most that they may hold")
        .register(registry);
    Gauge.builder("freshet.queries.running", runtime, NodeRuntime::runningQueries)
        .description("Queries with work on this node")
        .register(registry);
    FunctionCounter.builder("freshet.splits.scanned", runtime, NodeRuntime::splitsScanned)
        .description("Splits that this node has read")
        .register(registry);
    FunctionCounter.builder("freshet.rows.scanned", runtime, NodeRuntime::rowsScanned)
        .description("Rows that this node has read")
        .register(registry);
  }

  private static void registerProcess(MeterRegistry registry) {
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    // Micrometer's own meters of pauses would miss those before the first scrape.
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      FunctionCounter.builder("jvm.gc.seconds", collector, it -> it.getCollectionTime() / 1000.0)
          .description("Time spent collecting garbage")
          .tag("gc", collector.getName())
          .register(registry);
    }
  }
}
