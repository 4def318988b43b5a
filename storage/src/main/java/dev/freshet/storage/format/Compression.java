package dev.freshet.storage.format;

import java.util.List;

/// How an exported file is compressed.
public enum Compression {
  NONE,
  GZIP,
  DEFLATE,
  SNAPPY,
  ZSTD;

  /// Those that a format has.
  public static List<Compression> of(FileFormat format) {
    return switch (format) {
      case CSV, JSON -> List.of(NONE, GZIP);
      case AVRO -> List.of(NONE, DEFLATE, SNAPPY);
      case PARQUET -> List.of(NONE, SNAPPY, GZIP, ZSTD);
    };
  }
}
