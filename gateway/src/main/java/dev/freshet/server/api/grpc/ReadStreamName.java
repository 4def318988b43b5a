package dev.freshet.server.api.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions.CompressionCodec;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.readsession.RowSpan;
import dev.freshet.server.readsession.Snapshot;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.StoredJson;
import dev.freshet.storage.type.ValueText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/// A read stream's name, which holds its whole session: so no gateway keeps any, and all serve it.
/// A name grants nothing that a new session would not, and is checked as one at each use.
///
/// @param session the name of the session
record ReadStreamName(String session, RowSpan span) {
  /// Clients repeat the name in a header.
  private static final int MAX_LENGTH = 64 << 10;

  private static final Pattern NAME =
      Pattern.compile(
          "(projects/[^/]+/locations/[^/]+/sessions/[\\w-]+)/streams/(\\d{1,18})-(\\d{1,18})");

  /// What a session's id spells, as compressed JSON.
  record Contents(
      String user, Snapshot snapshot, DataFormat format, CompressionCodec compression) {}

  static String sessionOf(Contents contents) {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        new DeflaterOutputStream(Base64.getUrlEncoder().withoutPadding().wrap(bytes))) {
      out.write(StoredJson.write(contents));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (bytes.size() > MAX_LENGTH) {
      throw FreshetException.invalid(
          "The row restriction and selected fields are too long: compressed, they may take 48 KiB");
    }
    String project = contents.snapshot().table().dataset().project();
    return "projects/%s/locations/%s/sessions/%s"
        .formatted(project, Resources.LOCATION, bytes.toString(UTF_8));
  }

  static ReadStreamName parse(String text) {
    Matcher parts = NAME.matcher(text);
    if (!parts.matches()) {
      throw invalid(text);
    }
    return new ReadStreamName(
        parts.group(1),
        new RowSpan(Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3))));
  }

  Contents contents() {
    String id = session.substring(session.lastIndexOf('/') + 1);
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(Base64.getUrlDecoder().decode(id)))) {
      return StoredJson.read("session", in.readNBytes(RequestLimit.MAX_BYTES), Contents.class);
    } catch (IOException | IllegalArgumentException | FreshetException _) {
      throw invalid(session);
    }
  }

  ReadStream.Builder toStream() {
    return ReadStream.newBuilder().setName(session + "/streams/" + span.from() + "-" + span.to());
  }

  private static FreshetException invalid(String text) {
    return FreshetException.invalid("Invalid stream name '" + ValueText.excerpt(text) + "'");
  }
}
