package dev.freshet.storage.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlobTextTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "a", "ab", "abc"})
  void keepsCharactersWholeAcrossBuffersAndGivesAllBeforeOneCutShort(String lead)
      throws IOException {
    String text = lead + "😀".repeat(70_000);
    byte[] bytes = (text + "😀").getBytes(UTF_8);
    CsvFixture store = new CsvFixture();
    store.createIfAbsent("1.csv", bytes);
    assertThat(new BlobText(store.open("1.csv"), 0, bytes.length - 4).readAllAsString())
        .isEqualTo(text);

    StringWriter read = new StringWriter();
    BlobText cutShort = new BlobText(store.open("1.csv"), 0, bytes.length - 1);
    assertThatThrownBy(() -> cutShort.transferTo(read))
        .isInstanceOf(CharacterCodingException.class);
    assertThat(read.toString()).isEqualTo(text);
  }
}
