package dev.freshet.storage.table;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.freshet.storage.blob.Checksums;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/// The JSON of log entries, checkpoints and segment footers.
///
/// The component names of the records in them are part of the stored format. An unknown property is
/// an error, so adding one takes a new format version. A property that an earlier version lacks
/// reads as empty, zero or null.
public final class StoredJson {
  private static final JsonSetter.Value ABSENT_IS_EMPTY =
      JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY);
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .addMixIn(Partitioning.class, StoredPartitioning.class)
          .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .withConfigOverride(List.class, list -> list.setSetterInfo(ABSENT_IS_EMPTY))
          .withConfigOverride(Map.class, map -> map.setSetterInfo(ABSENT_IS_EMPTY))
          .build();

  private StoredJson() {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "by")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Partitioning.ByTime.class, name = "time"),
    @JsonSubTypes.Type(value = Partitioning.ByRange.class, name = "range")
  })
  private interface StoredPartitioning {}

  public static byte[] write(Object value) {
    try {
      return JSON.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Reads JSON that came from the object `key`.
  public static <T> T read(String key, byte[] json, Class<T> type) {
    try {
      return JSON.readValue(json, type);
    } catch (IOException e) {
      throw Checksums.damaged(key, "the JSON of a " + type.getSimpleName(), e);
    }
  }
}
