package dev.freshet.storage.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchCodec;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/// Batches on disk, written by one thread at a time and read by any.
///
/// The file loses its name as it is opened, so the system frees it however the process ends.
public final class SpillFile implements AutoCloseable {
  static final String PREFIX = "freshet-spill-";

  /// A channel copies through a direct buffer of the size asked for, which its thread then keeps.
  private static final int MAX_TRANSFER_BYTES = 256 << 10;

  private final Path folder;
  private final LongAdder writtenBytes;
  private @Nullable FileChannel channel;
  private long size;

  SpillFile(Path folder, LongAdder writtenBytes) {
    this.folder = folder;
    this.writtenBytes = writtenBytes;
  }

  public Block write(Batch batch) {
    return write(BatchCodec.encode(batch));
  }

  /// Appends what [BatchCodec] made of a batch.
  public Block write(byte[] encoded) {
    try {
      if (channel == null) {
        Path path = Files.createTempFile(folder, PREFIX, null);
        channel = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
      }
      for (int done = 0; done < encoded.length; ) {
        done += channel.write(transfer(encoded, done), size + done);
      }
    } catch (IOException e) {
      throw new FreshetException(
          Reason.RESOURCES_EXCEEDED,
          "Resources exceeded: cannot spill to " + folder + " (" + e + "); see --spill-dir",
          e);
    }
    Block block =
        new Block(channel, size, encoded.length, BatchCodec.rowCount(encoded), checksumOf(encoded));
    size += encoded.length;
    writtenBytes.add(encoded.length);
    return block;
  }

  private static int checksumOf(byte[] bytes) {
    return Checksums.of(ByteBuffer.wrap(bytes));
  }

  private static ByteBuffer transfer(byte[] bytes, int from) {
    return ByteBuffer.wrap(bytes, from, Math.min(bytes.length - from, MAX_TRANSFER_BYTES));
  }

  /// Frees the disk and voids every block. Writing again starts a new file.
  @Override
  public void close() {
    FileChannel open = channel;
    channel = null;
    size = 0;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Where one batch lies.
  public record Block(FileChannel file, long position, int bytes, int rows, int checksum) {
    /// The batch, in flat vectors that are the caller's to keep.
    public Batch read() {
      byte[] encoded = new byte[bytes];
      try {
        for (int done = 0; done < bytes; ) {
          int read = file.read(transfer(encoded, done), position + done);
          if (read < 0) {
            throw new EOFException("A spill file was cut short");
          }
          done += read;
        }
        if (checksumOf(encoded) != checksum) {
          throw new IOException("A spill file is damaged; see --spill-dir");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return BatchCodec.decode(encoded);
    }
  }
}
