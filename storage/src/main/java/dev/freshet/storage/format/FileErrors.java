package dev.freshet.storage.format;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ValueText;

/// Words what is wrong with a file, always starting with where.
final class FileErrors {
  private FileErrors() {}

  static FreshetException inRow(String file, long line, String problem) {
    return FreshetException.invalid(place(file, line) + ": " + problem);
  }

  static FreshetException inField(String file, long line, String column, String problem) {
    return FreshetException.invalid(place(file, line) + ", column " + column + ": " + problem);
  }

  static FreshetException notUtf8(String file, long line) {
    return inRow(
        file,
        line,
        "this is not UTF-8 text. Name the file's encoding with --encoding, such as windows-1252"
            + " or UTF-16");
  }

  static String place(String file, long line) {
    return file + ", line " + line;
  }

  static String quoted(String value) {
    return '"' + ValueText.excerpt(value) + '"';
  }
}
