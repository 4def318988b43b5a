package dev.freshet.storage.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Where a dataset's objects lie in the store.
public final class StoreKeys {
  public static final String PROJECTS = "projects/";

  public static final String DATA = "data/";
  private static final Pattern SEGMENT = Pattern.compile("([0-9]{1,18})-[0-9a-f-]{36}\\.seg");
  private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9_-]");
  private static final int HINT_LENGTH = 40;
  private static final int HASH_BYTES = 16;

  private StoreKeys() {}

  /// The prefix of every key of a dataset, ending in a slash.
  public static String folder(DatasetName name) {
    return folder(name.project()) + encode(name.dataset()) + "/";
  }

  /// The prefix of the folders of a project's datasets, ending in a slash.
  public static String folder(String project) {
    return PROJECTS + encode(project) + "/";
  }

  public static String dataFolder(DatasetName name) {
    return folder(name) + DATA;
  }

  /// The key for a segment that is begun now. The time lets a clean-up tell an abandoned file from
  /// one whose commit is still to come.
  public static String newDataKey(DatasetName name) {
    return dataFolder(name) + Instant.now().toEpochMilli() + "-" + UUID.randomUUID() + ".seg";
  }

  /// When a segment was begun, if the key is one of [#newDataKey].
  public static OptionalLong begunMillis(String key) {
    Matcher name = SEGMENT.matcher(key.substring(key.lastIndexOf('/') + 1));
    return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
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
