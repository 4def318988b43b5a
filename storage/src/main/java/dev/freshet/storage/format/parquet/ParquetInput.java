package dev.freshet.storage.format.parquet;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.format.FileValues;
import dev.hardwood.InputFile;
import java.nio.ByteBuffer;

/// A stored file, for Hardwood.
record ParquetInput(String name, Blob blob) implements InputFile {
  @Override
  public void open() {}

  @Override
  public ByteBuffer readRange(long offset, int length) {
    return ByteBuffer.wrap(FileValues.fetch(blob, offset, length));
  }

  @Override
  public long length() {
    return blob.size();
  }

  @Override
  public void close() {}
}
