package dev.freshet.storage.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.encoder.Encoder;

/// How an event is written. Neither form lets a message's text start a line of its own.
public enum LogFormat {
  TEXT,
  JSON;

  private static final String PATTERN =
      "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %level %logger{0} "
          + "%replace(%replace(%mdc){'.+', '[$0] '}%msg){'[\\p{Cc}]', ' '}%n"
          + "%replace(%replace(%ex){'[\\p{Cc}&&[^\\n\\t]]', ' '}){'(?m)^(?=.)', '\t'}%nopex";

  Encoder<ILoggingEvent> encoder(LoggerContext context) {
    Encoder<ILoggingEvent> encoder = this == JSON ? json() : text();
    encoder.setContext(context);
    encoder.start();
    return encoder;
  }

  private static PatternLayoutEncoder text() {
    var text = new PatternLayoutEncoder();
    text.setPattern(PATTERN);
    text.setCharset(UTF_8);
    return text;
  }

  private static JsonEncoder json() {
    var json = new JsonEncoder();
    json.setWithSequenceNumber(false);
    json.setWithNanoseconds(false);
    json.setWithContext(false);
    json.setWithMessage(false);
    json.setWithArguments(false);
    json.setWithFormattedMessage(true);
    return json;
  }
}
