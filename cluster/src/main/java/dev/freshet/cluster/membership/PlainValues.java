package dev.freshet.cluster.membership;

import static java.util.Objects.requireNonNull;

import com.hazelcast.config.ClassFilter;
import com.hazelcast.config.GlobalSerializerConfig;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.SerializationConfig;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.internal.util.ExceptionUtil;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.StreamSerializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// Carries what Hazelcast's members would send each other by Java serialization, which is refused:
/// exceptions, whose class says whether to try again, enums, and the rarer collections.
final class PlainValues implements StreamSerializer<Object> {
  private static final byte FAILURE = 1;
  private static final byte CONSTANT = 2;
  private static final byte SET = 3;
  private static final byte LIST = 4;
  private static final byte MAP = 5;

  static void replaceJavaSerialization(SerializationConfig config) {
    config.setGlobalSerializerConfig(
        new GlobalSerializerConfig()
            .setImplementation(new PlainValues())
            .setOverrideJavaSerialization(true));
    // That changes only what is sent. An empty list of allowed classes would allow all.
    config.setJavaSerializationFilterConfig(
        new JavaSerializationFilterConfig()
            .setDefaultsDisabled(true)
            .setWhitelist(new ClassFilter().addClasses("no class")));
  }

  @Override
  public int getTypeId() {
    return 1;
  }

  @Override
  public void write(ObjectDataOutput out, Object value) throws IOException {
    switch (value) {
      case Throwable failure -> {
        out.writeByte(FAILURE);
        out.writeString(failure.getClass().getName());
        out.writeString(failure.getMessage());
      }
      case Enum<?> constant -> {
        out.writeByte(CONSTANT);
        out.writeString(constant.getDeclaringClass().getName());
        out.writeString(constant.name());
      }
      case Collection<?> items -> {
        out.writeByte(items instanceof Set ? SET : LIST);
        out.writeObject(new ArrayList<>(items));
      }
      case Map<?, ?> entries -> {
        out.writeByte(MAP);
        out.writeObject(new LinkedHashMap<>(entries));
      }
      default -> throw new IOException("Members cannot send each other a " + value.getClass());
    }
  }

  @Override
  public Object read(ObjectDataInput in) throws IOException {
    return switch (in.readByte()) {
      case FAILURE -> failure(String.valueOf(in.readString()), String.valueOf(in.readString()));
      case CONSTANT -> constant(String.valueOf(in.readString()), String.valueOf(in.readString()));
      case SET -> new LinkedHashSet<>(in.<ArrayList<?>>readObject());
      case LIST, MAP -> requireNonNull(in.<Object>readObject());
      default -> throw new IOException("A member sent a value of an unknown kind");
    };
  }

  private static Throwable failure(String type, String message) throws IOException {
    Throwable same =
        isKnown(type)
            ? ExceptionUtil.tryCreateExceptionWithMessageAndCause(
                load(type, Throwable.class), message, null)
            : null;
    return same == null ? new HazelcastException(type + ": " + message) : same;
  }

  private static Object constant(String type, String name) throws IOException {
    return Stream.of(load(type, Enum.class).getEnumConstants())
        .filter(constant -> constant.name().equals(name))
        .findAny()
        .orElseThrow(() -> new IOException(type + " has no " + name));
  }

  private static boolean isKnown(String type) {
    return type.startsWith("com.hazelcast.") || type.startsWith("java.");
  }

  private static <T> Class<? extends T> load(String type, Class<T> kind) throws IOException {
    try {
      if (!isKnown(type)) {
        throw new ClassNotFoundException(type);
      }
      return Class.forName(type, false, PlainValues.class.getClassLoader()).asSubclass(kind);
    } catch (ClassNotFoundException | ClassCastException e) {
      throw new IOException("Members cannot send each other a " + type, e);
    }
  }
}
