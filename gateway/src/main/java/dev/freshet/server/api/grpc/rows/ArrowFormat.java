package dev.freshet.server.api.grpc.rows;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.protobuf.ByteString;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.jspecify.annotations.Nullable;

/// Rows as bare Arrow record batches.
public final class ArrowFormat implements RowFormat {
  /// What a batch may take once it is decompressed.
  private static final long MAX_BYTES = 64 << 20;

  private final Schema schema;

  public ArrowFormat(ByteString serialized) {
    try {
      schema = MessageSerializer.deserializeSchema(channel(serialized));
    } catch (IOException | RuntimeException malformed) {
      throw FreshetException.invalid("Invalid Arrow schema: " + malformed.getMessage());
    }
  }

  @Override
  public List<String> names() {
    return schema.getFields().stream().map(field -> field.getName()).toList();
  }

  @Override
  public void decode(AppendRowsRequest request, WrittenRows rows) {
    try (BufferAllocator allocator = new RootAllocator(MAX_BYTES);
        VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
      List<IntFunction<@Nullable Object>> columns = new ArrayList<>();
      for (FieldVector vector : root.getFieldVectors()) {
        columns.add(ArrowValues.reader(vector, rows.target(columns.size()), ""));
      }
      load(request.getArrowRows().getRows().getSerializedRecordBatch(), root, allocator);
      rows.expect(root.getRowCount());
      IntStream.range(0, root.getRowCount())
          .forEach(row -> rows.add(row, field -> columns.get(field).apply(row)));
    } catch (IllegalStateException | IndexOutOfBoundsException malformed) {
      throw invalid(malformed);
    }
  }

  private static void load(
      ByteString serialized, VectorSchemaRoot root, BufferAllocator allocator) {
    try (ArrowRecordBatch batch =
        MessageSerializer.deserializeRecordBatch(channel(serialized), allocator)) {
      new VectorLoader(root, new ArrowCodecs()).load(batch);
      ValueVectorUtility.validate(root);
    } catch (IOException | RuntimeException malformed) {
      throw invalid(malformed);
    }
  }

  private static FreshetException invalid(Exception malformed) {
    return FreshetException.invalid("Invalid Arrow record batch: " + malformed.getMessage());
  }

  /// Arrow allocates whatever length a message claims for its header, so that is checked first.
  private static ReadChannel channel(ByteString message) throws IOException {
    ByteBuffer head = message.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    int first = head.getInt();
    if ((first == MessageSerializer.IPC_CONTINUATION_TOKEN ? head.getInt() : first)
        > message.size()) {
      throw new IOException("it is not a whole Arrow message");
    }
    return new ReadChannel(Channels.newChannel(message.newInput()));
  }
}
