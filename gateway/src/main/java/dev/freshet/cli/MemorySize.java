package dev.freshet.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/// Reads `--memory` in bytes. The launcher reads it too, since only it can size the heap.
final class MemorySize implements ITypeConverter<Long> {
  private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([KMGT])I?)?B?");
  private static final long LEAST_BYTES = 384L << 20;

  @Override
  public Long convert(String text) {
    Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new TypeConversionException("'" + text + "' is not a size such as 512M or 4G");
    }
    int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
    long bytes = (long) (Double.parseDouble(size.group(1)) * Math.pow(1024, power));
    if (bytes < LEAST_BYTES) {
      throw new TypeConversionException("'" + text + "' is too little: a node needs 384M or more");
    }
    return bytes;
  }
}
