package dev.freshet.storage.blob;

import java.util.Arrays;
import java.util.regex.Pattern;

/// The rule for keys that [BlobStore] states.
public final class Keys {
  private static final Pattern NAME = Pattern.compile("[\\w-][\\w.-]{0,254}");

  private Keys() {}

  public static boolean isValid(String key) {
    return Arrays.stream(key.split("/", -1)).allMatch(NAME.asMatchPredicate());
  }

  public static String check(String key) {
    if (!isValid(key)) {
      throw new IllegalArgumentException("Not a key of the store: " + key);
    }
    return key;
  }
}
