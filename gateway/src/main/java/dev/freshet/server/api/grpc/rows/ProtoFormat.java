package dev.freshet.server.api.grpc.rows;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileOptions;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Rows as protocol buffers, which a self-contained proto2 descriptor describes.
public final class ProtoFormat implements RowFormat {
  private static final FileDescriptor[] WELL_KNOWN = {
    WrappersProto.getDescriptor(), TimestampProto.getDescriptor(), DurationProto.getDescriptor()
  };

  private final Descriptor message;

  public ProtoFormat(DescriptorProto schema) {
    FileDescriptorProto.Builder file =
        FileDescriptorProto.newBuilder()
            .setName("row.proto")
            .addMessageType(schema)
            // Otherwise bytes that are not UTF-8 would be replaced in silence.
            .setOptions(FileOptions.newBuilder().setJavaStringCheckUtf8(true));
    Stream.of(WELL_KNOWN).forEach(known -> file.addDependency(known.getName()));
    try {
      message = FileDescriptor.buildFrom(file.build(), WELL_KNOWN).getMessageTypes().getFirst();
    } catch (DescriptorValidationException | RuntimeException failure) {
      // The library does not validate everything: a field with no type is a NullPointerException.
      throw FreshetException.invalid(
          "Invalid proto schema, which must nest every type that it uses: " + failure.getMessage());
    }
  }

  @Override
  public List<String> names() {
    return ProtoField.names(message);
  }

  @Override
  public void decode(AppendRowsRequest request, WrittenRows rows) {
    List<ProtoField> fields = new ArrayList<>();
    for (FieldDescriptor field : message.getFields()) {
      fields.add(ProtoField.of(field, rows.target(field.getIndex()), ""));
    }
    List<ByteString> serialized = request.getProtoRows().getRows().getSerializedRowsList();
    rows.expect(serialized.size());
    for (int index = 0; index < serialized.size(); index++) {
      try {
        // Partial, since a DELETE may leave out required fields.
        Message row =
            DynamicMessage.newBuilder(message).mergeFrom(serialized.get(index)).buildPartial();
        ProtoField.requireDescribed(row);
        rows.add(index, new Values(fields, row));
      } catch (InvalidProtocolBufferException | FreshetException malformed) {
        rows.refuse(index, "The row does not match the writer's schema: " + malformed.getMessage());
      }
    }
  }

  private record Values(List<ProtoField> fields, Message row) implements WrittenRows.Row {
    @Override
    public @Nullable Object value(int field) {
      return fields.get(field).value(row);
    }

    @Override
    public @Nullable Object fallback(int field) {
      return fields.get(field).fallback();
    }
  }
}
