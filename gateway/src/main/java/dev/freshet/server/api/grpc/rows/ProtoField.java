package dev.freshet.server.api.grpc.rows;

import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.Fields;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Reads one field of a message as a value of a table's field.
///
/// @param item converts the field's value, or each of them if it is repeated
record ProtoField(FieldDescriptor descriptor, UnaryOperator<Object> item) {

  /// Pairs two fields.
  ///
  /// @throws FreshetException if the types do not go together
  static ProtoField of(FieldDescriptor field, Field target, String prefix) {
    String path = prefix + target.name();
    UnaryOperator<Object> item;
    if (Fields.itemType(target) instanceof ScalarType scalar) {
      item = ProtoScalars.converter(field, scalar);
    } else {
      item =
          field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
              ? struct(field.getMessageType(), Fields.partsOf(target), path + ".")
              : null;
    }
    if (item == null || field.isRepeated() != (target.type() instanceof ArrayType)) {
      String given =
          (field.isRepeated() ? "repeated " : "") + field.getType().name().toLowerCase(Locale.ROOT);
      throw Targets.mismatch(path, given, target.type());
    }
    return new ProtoField(field, item);
  }

  /// The columns that a message's fields stand for. An annotation gives names that protobuf cannot.
  static List<String> names(Descriptor message) {
    List<String> names = new ArrayList<>();
    for (FieldDescriptor field : message.getFields()) {
      List<ByteString> annotated =
          field
              .getOptions()
              .getUnknownFields()
              .getField(AnnotationsProto.COLUMN_NAME_FIELD_NUMBER)
              .getLengthDelimitedList();
      names.add(annotated.isEmpty() ? field.getName() : annotated.getLast().toStringUtf8());
    }
    return names;
  }

  /// Refuses what the parser set aside, which would otherwise be lost.
  static void requireDescribed(Message message) {
    Set<Integer> unknown = message.getUnknownFields().asMap().keySet();
    if (!unknown.isEmpty()) {
      throw FreshetException.invalid(
          "field number %s has a value that the schema does not describe"
              .formatted(unknown.iterator().next()));
    }
  }

  private static UnaryOperator<Object> struct(
      Descriptor message, List<Field> parts, String prefix) {
    int[] targets = Targets.match(names(message), parts, prefix);
    List<ProtoField> fields =
        message.getFields().stream()
            .map(it -> of(it, parts.get(targets[it.getIndex()]), prefix))
            .toList();
    return given -> {
      requireDescribed((Message) given);
      @Nullable Object[] values = new Object[parts.size()];
      for (int i = 0; i < targets.length; i++) {
        Object value = fields.get(i).value((Message) given);
        values[targets[i]] = value == null ? fields.get(i).fallback() : value;
      }
      return Arrays.asList(values);
    };
  }

  /// Null if the message has no value. An empty list cannot be told from that.
  @Nullable Object value(Message message) {
    if (!descriptor.isRepeated()) {
      return message.hasField(descriptor) ? item.apply(message.getField(descriptor)) : null;
    }
    List<?> items = (List<?>) message.getField(descriptor);
    return items.isEmpty() ? null : items.stream().map(item).toList();
  }

  /// The default that the descriptor declares, by which a proto3 writer gets its zeros through.
  @Nullable Object fallback() {
    return descriptor.hasDefaultValue() ? item.apply(descriptor.getDefaultValue()) : null;
  }
}
