package dev.freshet.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/// Reads `--memory` in bytes. The launcher reads it too, since only it can size the heap.
final class MemorySize implements ITypeConverter<Long> {
  private static final long LEAST_BYTES = 384L << 20;

  @Override
  public Long convert(String text) {
    long bytes = new ByteSize().convert(text);
    if (bytes < LEAST_BYTES) {
      throw new TypeConversionException("'" + text + "' is too little: a node needs 384M or more");
    }
    return bytes;
  }
}
