package dev.freshet.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.server.load.LoadRequest.UploadedFile;
import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.format.StoredFile;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.location.Locations;
import java.io.BufferedInputStream;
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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/// Copies a load's files into the store, text as plain UTF-8, so that any part of one can be read.
final class Intake {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final int CONCURRENT_COPIES = 4;

  private final BlobStore store;
  private final Staging staging;
  private final LoadRequest request;
  private final LongAdder bytesRead = new LongAdder();

  Intake(BlobStore store, Staging staging, LoadRequest request) {
    this.store = store;
    this.staging = staging;
    this.request = request;
  }

  /// The size of the files as they came.
  long bytesRead() {
    return bytesRead.sum();
  }

  List<StoredFile> fromUpload(Path upload) {
    List<StoredFile> files = new ArrayList<>();
    try (InputStream in = Files.newInputStream(upload)) {
      List<UploadedFile> uploaded = request.uploadedFiles(Files.size(upload));
      StoredFile only = stored(0, uploaded.getFirst().name());
      if (uploaded.size() == 1 && isReadyAsItIs(upload) && store.adopt(only.key(), upload)) {
        bytesRead.add(uploaded.getFirst().bytes());
        return List.of(only);
      }
      for (UploadedFile file : uploaded) {
        files.add(copy(files.size(), file.name(), new Counted(in, file.bytes())));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  private boolean isReadyAsItIs(Path file) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      return !request.format().isText() || (request.encoding().equals(UTF_8) && !isGzip(in));
    }
  }

  private StoredFile stored(int number, String name) {
    return new StoredFile(name, staging.key(String.format(Locale.ROOT, "in%06d", number)));
  }

  List<StoredFile> fromUris(Locations locations) {
    List<Address> files = new ArrayList<>();
    for (Address uri : request.uris()) {
      List<Address> matches = uri.hasWildcard() ? locations.list(uri) : List.of(uri);
      if (matches.isEmpty()) {
        throw Locations.notFound(uri);
      }
      files.addAll(matches);
    }
    return IntStream.range(0, files.size())
        .boxed()
        .gather(Gatherers.mapConcurrent(CONCURRENT_COPIES, i -> fetch(i, files.get(i), locations)))
        .toList();
  }

  private StoredFile fetch(int number, Address file, Locations locations) {
    try (InputStream in = locations.open(file)) {
      return copy(number, file.toString(), new Counted(in, Long.MAX_VALUE));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private StoredFile copy(int number, String name, InputStream source) throws IOException {
    StoredFile file = stored(number, name);
    InputStream in = new BufferedInputStream(source, BUFFER_BYTES);
    boolean gzip = request.format().isText() && isGzip(in);
    try (BlobOutput out = store.create(file.key());
        InputStream plain = gzip ? new GZIPInputStream(in, BUFFER_BYTES) : in) {
      transcode(plain, out);
      if (in.read() >= 0) {
        throw new ZipException("there is something else after its end");
      }
      out.finish();
      return file;
    } catch (CharacterCodingException _) {
      throw FreshetException.invalid(
          name + " is not " + request.encoding() + " text. Name its encoding with --encoding");
    } catch (ZipException | EOFException e) {
      if (!gzip) {
        throw e;
      }
      throw FreshetException.invalid(
          name + " cannot be read as gzip: " + Objects.toString(e.getMessage(), "it is cut short"));
    }
  }

  private static boolean isGzip(InputStream in) throws IOException {
    in.mark(2);
    int magic = in.read() | in.read() << 8;
    in.reset();
    return magic == GZIPInputStream.GZIP_MAGIC;
  }

  /// UTF-8 is checked later, as the parts are read in parallel.
  private void transcode(InputStream in, OutputStream out) throws IOException {
    OutputStream buffered = new BufferedOutputStream(out, BUFFER_BYTES);
    if (request.encoding().equals(UTF_8) || !request.format().isText()) {
      in.transferTo(buffered);
      buffered.flush();
    } else {
      Writer text = new OutputStreamWriter(buffered, UTF_8);
      new InputStreamReader(in, request.encoding().newDecoder()).transferTo(text);
      text.flush();
    }
  }

  /// The next bytes of a stream, which stays open.
  private final class Counted extends InputStream {
    private final InputStream in;
    private long remaining;

    Counted(InputStream in, long length) {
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
      if (Thread.currentThread().isInterrupted()) {
        throw new FreshetException(Reason.STOPPED, "The load was cancelled");
      }
      int count = remaining == 0 ? -1 : in.read(target, offset, (int) Math.min(length, remaining));
      remaining -= Math.max(count, 0);
      bytesRead.add(Math.max(count, 0));
      return count;
    }

    /// A gzip stream looks for its next member only where this promises more.
    @Override
    public int available() {
      return remaining > 0 ? 1 : 0;
    }
  }
}
