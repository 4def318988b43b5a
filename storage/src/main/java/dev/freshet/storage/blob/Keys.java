package dev.freshet.storage.blob;

/// The rule for keys that [BlobStore] states.
public final class Keys {
  private static final int MAX_NAME_LENGTH = 255;

  private Keys() {}

  public static boolean isValid(String key) {
    int nameLength = 0;
    for (int i = 0; i < key.length(); i++) {
      char next = key.charAt(i);
      if (next == '/' && nameLength > 0) {
        nameLength = 0;
      } else if (!mayFollow(nameLength, next) || ++nameLength > MAX_NAME_LENGTH) {
        return false;
      }
    }
    return nameLength > 0;
  }

  private static boolean mayFollow(int nameLength, char next) {
    return (next < 128 && Character.isLetterOrDigit(next))
        || next == '_'
        || next == '-'
        || (next == '.' && nameLength > 0);
  }

  public static String check(String key) {
    if (!isValid(key)) {
      throw new IllegalArgumentException("Not a key of the store: " + key);
    }
    return key;
  }
}
