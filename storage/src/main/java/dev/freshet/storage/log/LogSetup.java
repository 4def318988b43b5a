package dev.freshet.storage.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.LoggerFactory;

/// Sends the log to standard error. Logback finds this as a service, and so parses no XML at start.
public final class LogSetup extends ContextAwareBase implements Configurator {
  /// How much Freshet's own code says.
  public enum Detail {
    ERROR,
    WARN,
    INFO,
    DEBUG
  }

  @Override
  public ExecutionStatus configure(LoggerContext logs) {
    apply(logs, LogFormat.TEXT, Detail.INFO);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  public static void choose(LogFormat format, Detail detail) {
    apply((LoggerContext) LoggerFactory.getILoggerFactory(), format, detail);
  }

  private static void apply(LoggerContext logs, LogFormat format, Detail detail) {
    var errors = new ConsoleAppender<ILoggingEvent>();
    errors.setContext(logs);
    errors.setTarget("System.err");
    errors.setEncoder(format.encoder(logs));
    errors.start();
    Logger root = logs.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(errors);
    root.setLevel(detail == Detail.ERROR ? Level.ERROR : Level.WARN);
    logs.getLogger("dev.freshet").setLevel(Level.toLevel(detail.name()));
    // Hazelcast reports one lost node many times over, with stack traces. Membership logs it once.
    logs.getLogger("com.hazelcast").setLevel(detail == Detail.DEBUG ? Level.INFO : Level.ERROR);
    // The replicator reports Debezium's failures itself. This log would repeat them, with users'
    // rows.
    logs.getLogger("io.debezium").setLevel(Level.OFF);
    logs.getLogger("org.apache.kafka").setLevel(Level.ERROR);
    logs.getLogger("org.mariadb").setLevel(Level.ERROR);
  }
}
