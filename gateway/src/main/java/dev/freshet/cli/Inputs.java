package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/// Reads what the user names on the command line.
final class Inputs {
  private static final int MAX_SQL_BYTES = 64 << 20;

  private Inputs() {}

  static InputStream open(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException("it is a folder");
    }
    return Files.newInputStream(file);
  }

  /// All of a stream of UTF-8, which this closes.
  static String sql(InputStream stream, String name) throws IOException {
    try (stream) {
      byte[] bytes = stream.readNBytes(MAX_SQL_BYTES + 1);
      if (bytes.length > MAX_SQL_BYTES) {
        throw FreshetException.invalid(name + " has more than 64 MiB of SQL");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException _) {
      throw FreshetException.invalid(name + " is not UTF-8 text");
    }
  }

  static FreshetException unreadable(Path file, IOException failure) {
    String cause =
        switch (failure) {
          case NoSuchFileException _ -> "no such file";
          case AccessDeniedException _ -> "permission denied";
          default -> String.valueOf(failure.getMessage());
        };
    return FreshetException.invalid("Cannot read " + file + ": " + cause);
  }
}
