package dev.freshet.storage.format.avro;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.format.FileValues;
import org.apache.avro.file.SeekableInput;

/// A stored file, for Avro's reader, whose own small reads would each be a request to a bucket.
final class AvroInput implements SeekableInput {
  private static final int WINDOW_BYTES = 1 << 20;

  private final Blob blob;
  private byte[] window = {};
  private long windowStart;
  private long position;

  AvroInput(Blob blob) {
    this.blob = blob;
  }

  @Override
  public void seek(long offset) {
    position = offset;
  }

  @Override
  public long tell() {
    return position;
  }

  @Override
  public long length() {
    return blob.size();
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    if (position >= blob.size()) {
      return -1;
    }
    if (position < windowStart || position >= windowStart + window.length) {
      windowStart = position;
      window =
          FileValues.fetch(blob, position, (int) Math.min(WINDOW_BYTES, blob.size() - position));
    }
    int from = (int) (position - windowStart);
    int count = Math.min(length, window.length - from);
    System.arraycopy(window, from, target, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() {}
}
