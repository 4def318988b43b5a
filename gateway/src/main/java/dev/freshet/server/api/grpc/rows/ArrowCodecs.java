package dev.freshet.server.api.grpc.rows;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.AbstractCompressionCodec;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;

/// Compresses Arrow's buffers with the libraries that files use. Arrow's own LZ4 is far slower.
final class ArrowCodecs implements CompressionCodec.Factory {
  @Override
  public CompressionCodec createCodec(CodecType type) {
    return type == CodecType.NO_COMPRESSION ? NoCompressionCodec.INSTANCE : new Codec(type);
  }

  @Override
  public CompressionCodec createCodec(CodecType type, int level) {
    return createCodec(type);
  }

  /// A compressed buffer starts with eight bytes for its plain length.
  private static final class Codec extends AbstractCompressionCodec {
    private final CodecType type;

    Codec(CodecType type) {
      this.type = type;
    }

    @Override
    public CodecType getCodecType() {
      return type;
    }

    @Override
    protected ArrowBuf doCompress(BufferAllocator allocator, ArrowBuf plain) {
      var bytes = new ByteArrayOutputStream();
      bytes.writeBytes(new byte[Long.BYTES]);
      try (OutputStream out =
          type == CodecType.ZSTD
              ? new ZstdOutputStreamNoFinalizer(bytes)
              : new LZ4FrameOutputStream(bytes, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
        plain.getBytes(0, out, (int) plain.writerIndex());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      ArrowBuf compressed = allocator.buffer(bytes.size());
      compressed.writeBytes(bytes.toByteArray());
      return compressed;
    }

    @Override
    protected ArrowBuf doDecompress(BufferAllocator allocator, ArrowBuf compressed) {
      byte[] bytes = new byte[(int) compressed.writerIndex() - Long.BYTES];
      compressed.getBytes(Long.BYTES, bytes);
      long length = readUncompressedLength(compressed);
      ArrowBuf plain = allocator.buffer(length);
      try (InputStream in =
          type == CodecType.ZSTD
              ? new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(bytes))
              : new LZ4FrameInputStream(new ByteArrayInputStream(bytes))) {
        plain.writeBytes(in.readNBytes((int) length));
        return plain;
      } catch (IOException e) {
        plain.close();
        throw new UncheckedIOException(e);
      }
    }
  }
}
