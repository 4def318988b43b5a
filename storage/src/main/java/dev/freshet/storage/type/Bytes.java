package dev.freshet.storage.type;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/// A boxed BYTES value. Nobody writes to its array.
public record Bytes(byte[] array) {
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes(byte[] otherArray) && Arrays.equals(array, otherArray);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(array);
  }
}
