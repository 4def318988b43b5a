package dev.freshet.storage.blob;

import java.io.OutputStream;

/// An object being written, unbuffered. Nobody sees it before [#finish].
public abstract class BlobOutput extends OutputStream {
  @Override
  public final void write(int value) {
    write(new byte[] {(byte) value});
  }

  @Override
  public final void write(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  @Override
  public abstract void write(byte[] bytes, int offset, int length);

  /// Makes the object durable and visible.
  public abstract void finish();

  /// Discards the object, unless it was finished.
  @Override
  public abstract void close();
}
