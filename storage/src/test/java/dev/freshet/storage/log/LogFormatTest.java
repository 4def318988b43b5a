package dev.freshet.storage.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LogFormatTest {
  private static final String TEXT = "é \"quoted\"\nforged\u001b[2J";

  private static String line(LogFormat format, Map<String, String> fields, Throwable cause) {
    Logger logger = (Logger) LoggerFactory.getLogger("dev.freshet.Jobs");
    var event = new LoggingEvent("", logger, Level.WARN, "Bad: {}", cause, new Object[] {TEXT});
    event.setMDCPropertyMap(fields);
    return new String(format.encoder(logger.getLoggerContext()).encode(event), UTF_8);
  }

  @Test
  void textHasOneLineAnEventAndIndentsItsCause() {
    assertThat(line(LogFormat.TEXT, Map.of(), null).stripTrailing())
        .matches("\\d{4}-\\S+ WARN Jobs Bad: é \"quoted\" forged \\[2J");
    String failed = line(LogFormat.TEXT, Map.of("job", "j"), new IllegalStateException(TEXT));
    assertThat(failed).contains(" WARN Jobs [job=j] Bad: ").doesNotContain("\u001b");
    assertThat(failed).containsOnlyOnce("IllegalStateException");
    assertThat(failed.lines().skip(1)).isNotEmpty().allMatch(each -> each.startsWith("\t"));
  }

  @Test
  void jsonHasOneObjectAnEvent() throws Exception {
    String line = line(LogFormat.JSON, Map.of("job", "j"), new IllegalStateException(TEXT));
    assertThat(line.lines()).hasSize(1);
    JsonNode event = new ObjectMapper().readTree(line);
    assertThat(event.path("formattedMessage").asText()).isEqualTo("Bad: " + TEXT);
    assertThat(event.path("level").asText()).isEqualTo("WARN");
    assertThat(event.at("/mdc/job").asText()).isEqualTo("j");
    assertThat(event.at("/throwable/message").asText()).isEqualTo(TEXT);
  }
}
