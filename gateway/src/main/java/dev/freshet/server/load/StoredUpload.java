package dev.freshet.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.server.load.LoadRequest.UploadedFile;
import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.CsvPlanner.Stored;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One load's files in the store, in UTF-8, where every worker can read them until it closes.
final class StoredUpload implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StoredUpload.class);
  private static final String PREFIX = "staging/";
  private static final int BUFFER_BYTES = 256 << 10;

  /// BigQuery's limit on a load. A younger file may belong to another gateway's.
  private static final Duration STALE_AFTER = Duration.ofHours(6);

  private final BlobStore store;
  private final Instant now;
  private final List<Stored> files = new ArrayList<>();

  StoredUpload(BlobStore store, Instant now) {
    this.store = store;
    this.now = now;
  }

  /// Deletes what loads that crashed left behind. Keys sort by when they were made.
  void deleteStale() {
    String oldestLive = keyPrefix(now.minus(STALE_AFTER));
    store.list(PREFIX).stream().filter(key -> key.compareTo(oldestLive) < 0).forEach(store::delete);
  }

  private static String keyPrefix(Instant time) {
    return String.format(Locale.ROOT, "%s%012d-", PREFIX, time.getEpochSecond());
  }

  List<Stored> add(Path upload, List<UploadedFile> parts, Charset encoding) {
    try (InputStream in = Files.newInputStream(upload)) {
      for (UploadedFile part : parts) {
        Stored file = new Stored(part.name(), keyPrefix(now) + UUID.randomUUID());
        files.add(file);
        try (BlobOutput out = store.create(file.key())) {
          copy(new Limited(in, part.bytes()), encoding, out);
          out.finish();
        } catch (CharacterCodingException _) {
          throw FreshetException.invalid(
              part.name() + " is not " + encoding + " text. Name its encoding with --encoding");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.copyOf(files);
  }

  /// UTF-8 is checked later, as the parts are read in parallel.
  private static void copy(InputStream in, Charset encoding, OutputStream out) throws IOException {
    OutputStream buffered = new BufferedOutputStream(out, BUFFER_BYTES);
    if (encoding.equals(UTF_8)) {
      in.transferTo(buffered);
      buffered.flush();
    } else {
      Writer text = new OutputStreamWriter(buffered, UTF_8);
      new InputStreamReader(in, encoding.newDecoder()).transferTo(text);
      text.flush();
    }
  }

  /// Never fails, since the load may have committed by now.
  @Override
  public void close() {
    try {
      files.forEach(file -> store.delete(file.key()));
    } catch (UncheckedIOException failure) {
      LOG.warn("Could not delete an upload; a later load will", failure);
    }
  }

  /// The next bytes of a stream, which stays open.
  private static final class Limited extends InputStream {
    private final InputStream in;
    private long remaining;

    Limited(InputStream in, long length) {
      this.in = in;
      remaining = length;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (remaining == 0) {
        return -1;
      }
      int count = in.read(target, offset, (int) Math.min(length, remaining));
      if (count < 0) {
        throw new EOFException("The upload is shorter than it was");
      }
      remaining -= count;
      return count;
    }
  }
}
