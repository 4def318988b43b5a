package dev.freshet.server.api.rest;

import dev.freshet.storage.error.FreshetException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Where a chunk lies in a resumable upload, as its `Content-Range` says.
///
/// @param length 0 for `bytes */…`, which asks what has arrived; [#UNKNOWN] with no header, when
///   the body is the whole file
/// @param total the file's size, or [#UNKNOWN] before the last chunk
record ContentRange(long start, long length, long total) {
  static final long UNKNOWN = -1;

  private static final Pattern HEADER =
      Pattern.compile("bytes (?:\\*|(\\d{1,18})-(-1|\\d{1,18}))/(?:\\*|(\\d{1,18}))");

  static ContentRange parse(String header) {
    if (header.isEmpty()) {
      return new ContentRange(0, UNKNOWN, UNKNOWN);
    }
    Matcher match = HEADER.matcher(header);
    if (match.matches()) {
      long start = number(match.group(1), 0);
      long end = number(match.group(2), -1) + 1;
      long total = number(match.group(3), UNKNOWN);
      if (start <= end && (total == UNKNOWN || end <= total)) {
        return new ContentRange(start, end - start, total);
      }
    }
    throw FreshetException.invalid("Invalid Content-Range: " + header);
  }

  private static long number(@Nullable String digits, long fallback) {
    return digits == null ? fallback : Long.parseLong(digits);
  }
}
