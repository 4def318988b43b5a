package dev.freshet.storage.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.YearMonth;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommonFormsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 399, 400, 1900, 1999, 2000, 2023, 2024, 2100, 9999})
  void readsTheDaysThatEachMonthHasAndNoOthers(int year) {
    for (int number = 1; number <= 12; number++) {
      YearMonth month = YearMonth.of(year, number);
      for (int day = 0; day <= 32; day++) {
        String text = String.format(Locale.ROOT, "%04d-%02d-%02d", year, number, day);
        assertThat(date(text))
            .as(text)
            .isEqualTo(month.isValidDay(day) ? month.atDay(day).toEpochDay() : CommonForms.NONE);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0000-01-01",
        "2026-00-01",
        "2026-13-01",
        "2026-0:-01",
        "2026-1/-01",
        "20x6-01-01",
        ":026-01-01",
        "-026-01-01"
      })
  void declinesWhatIsNoDate(String text) {
    assertThat(date(text)).isEqualTo(CommonForms.NONE);
  }

  private static long date(String text) {
    return CommonForms.date(text.toCharArray(), 0, text.length());
  }
}
