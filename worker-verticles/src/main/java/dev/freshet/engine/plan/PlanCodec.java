package dev.freshet.engine.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.type.WritableTypeId;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchCodec;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/// Plans, and the messages that carry them, as bytes: a version, then JSON.
public final class PlanCodec {
  /// Nodes work together only if this is the same. Raise it with any change to what they exchange.
  public static final byte VERSION = 2;

  private final ObjectMapper json;

  /// A codec that also knows the records that the sealed `messageTypes` permit.
  public PlanCodec(Class<?>... messageTypes) {
    SimpleModule module =
        new SimpleModule()
            .addSerializer(Batch.class, new BatchWriter())
            .addDeserializer(Batch.class, new BatchReader())
            .addSerializer(Literal.class, new LiteralWriter())
            .addDeserializer(Literal.class, new LiteralReader());
    Stream.concat(
            Stream.of(Expr.class, Source.class, Split.class, Step.class, Partitioning.class),
            Stream.of(messageTypes))
        .forEach(
            type ->
                module
                    .setMixInAnnotation(type, Tagged.class)
                    .registerSubtypes(type.getPermittedSubclasses()));
    // Analysis bounds a plan's depth and size, more loosely than Jackson would.
    JsonFactory unbounded =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(
                StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
            .build();
    json = JsonMapper.builder(unbounded).addModule(module).build();
  }

  public byte[] encode(Object message) {
    try {
      byte[] text = json.writeValueAsBytes(message);
      return ByteBuffer.allocate(1 + text.length).put(VERSION).put(text).array();
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot encode a " + message.getClass(), e);
    }
  }

  public <T> T decode(byte[] bytes, Class<T> type) {
    if (bytes[0] != VERSION) {
      throw new FreshetException(
          Reason.BACKEND_ERROR,
          "A node sent protocol version %d, and this one speaks %d".formatted(bytes[0], VERSION));
    }
    try {
      return json.readValue(bytes, 1, bytes.length - 1, type);
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot decode a " + type, e);
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  private interface Tagged {}

  private static final class BatchWriter extends JsonSerializer<Batch> {
    @Override
    public void serialize(Batch batch, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeBinary(BatchCodec.encode(batch));
    }
  }

  private static final class BatchReader extends JsonDeserializer<Batch> {
    @Override
    public Batch deserialize(JsonParser in, DeserializationContext context) throws IOException {
      return BatchCodec.decode(in.getBinaryValue());
    }
  }

  /// A literal travels as a batch of one value, which keeps every type exact.
  private static final class LiteralWriter extends JsonSerializer<Literal> {
    @Override
    public void serialize(Literal literal, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      provider.defaultSerializeValue(
          new Batch(1, List.of(ConstantVector.of(literal.type(), literal.value(), 1))), out);
    }

    @Override
    public void serializeWithType(
        Literal literal, JsonGenerator out, SerializerProvider provider, TypeSerializer tags)
        throws IOException {
      WritableTypeId tag = tags.writeTypePrefix(out, tags.typeId(literal, JsonToken.VALUE_STRING));
      serialize(literal, out, provider);
      tags.writeTypeSuffix(out, tag);
    }
  }

  private static final class LiteralReader extends JsonDeserializer<Literal> {
    @Override
    public Literal deserialize(JsonParser in, DeserializationContext context) throws IOException {
      Vector value = context.readValue(in, Batch.class).column(0);
      return new Literal(value.get(0), value.type());
    }
  }
}
