package dev.freshet.storage.format.parquet;

import com.github.luben.zstd.Zstd;
import dev.freshet.storage.format.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/// Compresses pages, in place of the writer's own codecs, which need Hadoop.
record ParquetCompressor(Compression compression)
    implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    var plain = new ByteArrayOutputStream();
    try (OutputStream out = compression == Compression.GZIP ? new GZIPOutputStream(plain) : plain) {
      page.writeAllTo(out);
    }
    byte[] bytes = plain.toByteArray();
    return BytesInput.from(
        switch (compression) {
          case SNAPPY -> Snappy.compress(bytes);
          case ZSTD -> Zstd.compress(bytes);
          default -> bytes;
        });
  }

  @Override
  public CompressionCodecName getCodecName() {
    return compression == Compression.NONE
        ? CompressionCodecName.UNCOMPRESSED
        : CompressionCodecName.valueOf(compression.name());
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName name) {
    return this;
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
    throw new UnsupportedOperationException("Hardwood does the reading");
  }

  @Override
  public void release() {}
}
