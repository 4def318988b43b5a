package dev.freshet.storage.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/// Where a dataset's objects lie in the store.
public final class StoreKeys {
  private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9_-]");
  private static final int HINT_LENGTH = 40;
  private static final int HASH_BYTES = 16;

  private StoreKeys() {}

  /// The prefix of every key of a dataset, ending in a slash.
  public static String folder(DatasetName name) {
    return "projects/" + encode(name.project()) + "/" + encode(name.dataset()) + "/";
  }

  /// A hint for people, then a hash that keeps names apart whatever their length and letter case.
  private static String encode(String name) {
    String hint = UNSAFE.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8));
      return hint.substring(0, Math.min(hint.length(), HINT_LENGTH))
          + "-"
          + HexFormat.of().formatHex(hash, 0, HASH_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
