package dev.freshet.server.api.rest;

import dev.freshet.server.history.JobSpec;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.MimeIOException;
import org.apache.james.mime4j.stream.EntityState;
import org.apache.james.mime4j.stream.MimeConfig;
import org.apache.james.mime4j.stream.MimeTokenStream;
import org.apache.james.mime4j.stream.RecursionMode;

/// Reads a `multipart/related` body: a job, then its data.
final class MultipartUpload {
  /// Strict, so that a body cut short is an error and not a shorter file.
  private static final MimeConfig CONFIG =
      MimeConfig.custom().setStrictParsing(true).setMaxContentLen(-1).build();

  private MultipartUpload() {}

  /// Copies the data to `file`, and returns the job.
  static JobSpec read(Call call, Path file) throws IOException {
    String contentType = call.header("Content-Type");
    if (!contentType.toLowerCase(Locale.ROOT).startsWith("multipart/related")) {
      throw malformed("its Content-Type must be multipart/related");
    }
    var parts = new MimeTokenStream(CONFIG);
    parts.setRecursionMode(RecursionMode.M_NO_RECURSE);
    parts.parseHeadless(call.content(), contentType);
    try (OutputStream out = Files.newOutputStream(file)) {
      JobSpec spec = JobSpecs.ofUpload(call, Call.json(requirePart(parts)));
      requirePart(parts).transferTo(out);
      if (advanceToPart(parts)) {
        throw malformed("it has more than two parts");
      }
      return spec;
    } catch (MimeException | MimeIOException failure) {
      throw malformed(String.valueOf(failure.getMessage()));
    }
  }

  private static InputStream requirePart(MimeTokenStream parts) throws IOException, MimeException {
    if (!advanceToPart(parts)) {
      throw malformed("it needs two parts, the job and the data");
    }
    return parts.getDecodedInputStream();
  }

  private static boolean advanceToPart(MimeTokenStream parts) throws IOException, MimeException {
    EntityState state = parts.next();
    while (state != EntityState.T_BODY && state != EntityState.T_END_OF_STREAM) {
      state = parts.next();
    }
    return state == EntityState.T_BODY;
  }

  private static FreshetException malformed(String why) {
    return FreshetException.invalid("Invalid multipart upload: " + why);
  }
}
