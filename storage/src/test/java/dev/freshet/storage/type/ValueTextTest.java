package dev.freshet.storage.type;

import static java.time.ZoneOffset.UTC;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.freshet.storage.error.FreshetException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          BOOL, TRUE, true
          INT64, ' +12 ', 12
          INT64, -0x1F, -31
          INT64, 010, 10
          FLOAT64, 1.0, 1
          FLOAT64, -0.0, 0
          FLOAT64, 1e15, 1e+15
          FLOAT64, .00001, 1e-05
          FLOAT64, 0.30000000000000004, 0.30000000000000004
          FLOAT64, -Infinity, -inf
          NUMERIC, 1.50e1, 15
          NUMERIC, -0.0000000005, -0.000000001
          DATE, 2024-2-9, 2024-02-09
          TIME, 1:2:3.5, 01:02:03.500
          TIME, 23:59:60.5, 00:00:00
          DATETIME, 2024-02-29T10:00:00.000001, 2024-02-29 10:00:00.000001
          TIMESTAMP, 2024-02-29, 2024-02-29 00:00:00+00
          TIMESTAMP, 2024-02-29 23:59:60.5, 2024-03-01 00:00:00.500+00
          TIMESTAMP, 2024-02-29T10:00:00Z, 2024-02-29 10:00:00+00
          TIMESTAMP, 2024-02-29 10:00:00-0:30, 2024-02-29 10:30:00+00
          TIMESTAMP, 2024-02-29 10:00:00 +0530, 2024-02-29 04:30:00+00
          TIMESTAMP, 2024-03-10 02:30:00 America/Los_Angeles, 2024-03-10 10:30:00+00
          """)
  void readsAndWrites(ScalarType type, String text, String canonical) {
    assertEquals(canonical, ValueText.format(type, ValueText.parse(type, text, UTC), UTC));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      textBlock =
          """
          BOOL, yes, Bad bool value: yes
          INT64, 1.0, Bad int64 value: 1.0
          INT64, ١٢, Bad int64 value: ١٢
          INT64, 9223372036854775808, Bad int64 value: 9223372036854775808
          FLOAT64, 1d, Bad double value: 1d
          NUMERIC, 1e29, Invalid NUMERIC value: 1e29
          DATE, 2023-02-29, Invalid date: '2023-02-29'
          DATE, 0000-12-31, Invalid date: '0000-12-31'
          TIME, 24:00:00, Invalid time string "24:00:00"
          DATETIME, 2024-01-01 10:00:00Z, Invalid datetime string "2024-01-01 10:00:00Z"
          TIMESTAMP, 0001-01-01 00:00:00+1, Invalid timestamp: '0001-01-01 00:00:00+1'
          TIMESTAMP, 2024-01-01 0:0:0.1234567, Invalid timestamp: '2024-01-01 0:0:0.1234567'
          """)
  void refuses(ScalarType type, String text, String message) {
    assertEquals(
        message,
        assertThrows(FreshetException.class, () -> ValueText.parse(type, text, UTC)).getMessage());
  }

  @Test
  void timestampsAndFloatsSurviveTheirText() {
    Random random = new Random(1);
    ZoneId zone = ValueText.zone("Asia/Kolkata");
    for (int i = 0; i < 2000; i++) {
      Instant instant = Longs.instant(random.nextLong(Longs.MIN_MICROS, Longs.MAX_MICROS));
      ScalarType type = ScalarType.TIMESTAMP;
      assertEquals(instant, ValueText.parse(type, ValueText.format(type, instant, zone), UTC));
      assertEquals(instant, ValueText.parse(type, ValueText.iso(type, instant), zone));
      double number = Double.longBitsToDouble(random.nextLong());
      String text = ValueText.format(ScalarType.FLOAT64, number, UTC);
      assertEquals(number, ValueText.parse(ScalarType.FLOAT64, text, UTC));
    }
  }
}
