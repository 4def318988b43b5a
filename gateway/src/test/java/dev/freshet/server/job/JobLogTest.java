package dev.freshet.server.job;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.freshet.server.history.JobKey;
import dev.freshet.server.history.JobRecord;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.json.Json;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class JobLogTest {
  private static final JobSpec JOB =
      new JobSpec(new JobKey("p", "j"), "US", "someone", JobSpec.Kind.QUERY, null, Json.object());

  @Test
  void namesTheJobOfAFaultOrALongRunAndIsOtherwiseQuiet() {
    Thread test = Thread.currentThread();
    List<String> lines = new ArrayList<>();
    var recorder =
        new AppenderBase<ILoggingEvent>() {
          @Override
          protected void append(ILoggingEvent event) {
            if (Thread.currentThread().equals(test)) {
              lines.add(event.getLevel() + " " + new TreeMap<>(event.getMDCPropertyMap()));
            }
          }
        };
    recorder.start();
    Logger log = (Logger) LoggerFactory.getLogger("dev.freshet.server.job");
    log.setLevel(Level.INFO);
    log.addAppender(recorder);
    try {
      JobRecord record = new JobRecord(JOB, "gateway", 0, null);
      JobLog.report(JOB, FreshetException.invalid("A user's mistake"));
      JobLog.ended(record, "ok", 9_999);
      JobLog.report(JOB, new FreshetException(Reason.BACKEND_ERROR, "The store is down"));
      JobLog.ended(record, "ok", 10_000);
    } finally {
      log.detachAppender(recorder);
      log.setLevel(null);
    }
    assertThat(lines)
        .containsExactly(
            "WARN {job=p:US.j}", "INFO {job=p:US.j, ms=10000, outcome=ok, user=someone}");
  }
}
