package dev.freshet.storage.table;

import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConstraintsTest {
  private static final Field MONEY = new Field("price", NUMERIC, false, 5, 2, List.of(), null);
  private static final Field ID = new Field("id", INT64, true, 0, 0, List.of(), null);

  @Test
  void roundsHalfAwayFromZero() {
    assertThat(stored(MONEY, new BigDecimal("1.005"), null, new BigDecimal("-999.994")))
        .containsExactly(new BigDecimal("1.01"), null, new BigDecimal("-999.99"));
    assertThat(stored(MONEY, new BigDecimal("-0.005"))).containsExactly(new BigDecimal("-0.01"));
    assertThat(stored(MONEY, new BigDecimal("999.9"))).containsExactly(new BigDecimal("999.9"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1000", "-1000", "999.995", "12345678901234567890123"})
  void refusesTooManyDigits(String value) {
    assertThatThrownBy(() -> stored(MONEY, new BigDecimal(value)))
        .hasMessage("Field price has type NUMERIC(5, 2), and " + value + " is out of its range");
  }

  @Test
  void countsCharactersInStringsAndBytesInBytes() {
    Field text = new Field("code", STRING, false, 2, 0, List.of(), null);
    assertThat(stored(text, "é😀", null)).containsExactly("é😀", null);
    assertThatThrownBy(() -> stored(text, "ab", "abc"))
        .hasMessage("Field code has type STRING(2), and 'abc' has length 3");
    Field bytes = new Field("raw", BYTES, false, 1, 0, List.of(), null);
    assertThatThrownBy(() -> stored(bytes, new Bytes("é".getBytes(UTF_8))))
        .hasMessage("Field raw has type BYTES(1), and 'c3a9' has length 2");
  }

  @Test
  void storesANullArrayAsEmptyAndLimitsElements() {
    Field prices = new Field("prices", new ArrayType(NUMERIC), false, 5, 2, List.of(), null);
    assertThat(stored(prices, null, List.of(new BigDecimal("0.125"))))
        .containsExactly(List.of(), List.of(new BigDecimal("0.13")));
    assertThatThrownBy(() -> stored(prices, Arrays.asList(BigDecimal.ONE, null)))
        .hasMessage("Array cannot have a null element; error in writing field prices");
  }

  @Test
  void requiredFieldMayBeAbsentOnlyWithItsStruct() {
    StructType type = new StructType(List.of(new StructType.Field("id", INT64)));
    Field customer = new Field("customer", type, false, 0, 0, List.of(ID), null);
    assertThat(stored(customer, null, List.of(1L))).containsExactly(null, List.of(1L));
    assertThatThrownBy(() -> stored(customer, null, Collections.singletonList(null)))
        .hasMessage("Required field customer.id cannot be null");
  }

  @Test
  void ignoresValuesThatNoRowHas() {
    Vector coded = new DictionaryVector(1, new int[1], Vector.of(INT64, Arrays.asList(7L, null)));
    assertThat(Constraints.apply(ID, coded).get(0)).isEqualTo(7L);
    Vector hidden = DecimalVector.narrow(1, 0, new long[] {123_456}, new boolean[] {true});
    assertThat(Constraints.apply(MONEY, hidden).get(0)).isNull();
  }

  private static List<Object> stored(Field field, Object... values) {
    Vector stored = Constraints.apply(field, Vector.of(field.type(), Arrays.asList(values)));
    return IntStream.range(0, stored.size()).mapToObj(stored::get).toList();
  }
}
