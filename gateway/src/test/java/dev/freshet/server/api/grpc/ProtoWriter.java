package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import java.util.Locale;

/// Makes appends from a schema and rows in protobuf's text form.
record ProtoWriter(DescriptorProto schema) {
  /// Fields such as `id:int64`, `*tags:string` for a repeated one, or `who:Person` for a nested
  /// type.
  static DescriptorProto.Builder message(String name, String fields) {
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(name);
    for (String spec : fields.strip().split("\\s+", -1)) {
      String[] parts = spec.split(":", -1);
      FieldDescriptorProto.Builder field =
          FieldDescriptorProto.newBuilder()
              .setName(parts[0].replace("*", ""))
              .setNumber(message.getFieldCount() + 1)
              .setLabel(
                  spec.startsWith("*")
                      ? FieldDescriptorProto.Label.LABEL_REPEATED
                      : FieldDescriptorProto.Label.LABEL_OPTIONAL);
      message.addField(
          parts[1].matches("[a-z]+\\d*")
              ? field.setType(
                  FieldDescriptorProto.Type.valueOf("TYPE_" + parts[1].toUpperCase(Locale.ROOT)))
              : field.setTypeName(parts[1]));
    }
    return message;
  }

  static ProtoWriter of(String fields) {
    return new ProtoWriter(message("Row", fields).build());
  }

  AppendRowsRequest.Builder rows(String stream, String... rows) throws Exception {
    var file = FileDescriptorProto.newBuilder().setName("row.proto").addMessageType(schema).build();
    Descriptor type =
        FileDescriptor.buildFrom(file, new FileDescriptor[0]).getMessageTypes().getFirst();
    var request = AppendRowsRequest.newBuilder().setWriteStream(stream);
    request.getProtoRowsBuilder().getWriterSchemaBuilder().setProtoDescriptor(schema);
    for (String row : rows) {
      DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
      TextFormat.merge(row, message);
      request
          .getProtoRowsBuilder()
          .getRowsBuilder()
          .addSerializedRows(message.build().toByteString());
    }
    return request;
  }
}
