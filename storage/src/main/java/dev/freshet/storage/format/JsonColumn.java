package dev.freshet.storage.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.storage.format.JsonRowDecoder.Options;
import dev.freshet.storage.format.JsonRowDecoder.Problem;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Collects the JSON values of one field. Whatever goes wrong, each call adds exactly one value.
abstract sealed class JsonColumn permits JsonScalarColumn, JsonColumn.Repeated, JsonColumn.Nested {
  /// What the columns of one decoder share.
  static final class Context {
    final Options options;
    final boolean looseNames;
    final Map<String, Notation> dateOrders;
    @Nullable Problem problem;

    Context(Options options, boolean looseNames, Map<String, Notation> dateOrders) {
      this.dateOrders = dateOrders;
      this.looseNames = looseNames;
      this.options = options;
    }

    void report(String path, String cause) {
      report(new Problem(path, cause));
    }

    void report(Problem found) {
      problem = problem == null ? found : problem;
    }
  }

  final Context context;
  final String path;

  JsonColumn(Context context, String path) {
    this.context = context;
    this.path = path;
  }

  private static JsonColumn of(Context context, String path, Field field, Type type) {
    return switch (type) {
      case ScalarType scalar -> new JsonScalarColumn(context, path, field, scalar);
      case ArrayType array ->
          new Repeated(context, path, array, of(context, path, field, array.element()));
      case StructType struct -> new Nested(context, path, struct, field);
    };
  }

  /// Adds the value that starts at the current token, which is null only if it [#takesNull].
  abstract void read(JsonParser parser, JsonToken token) throws IOException;

  /// Whether JSON's null is a value here, and not SQL's NULL.
  boolean takesNull() {
    return false;
  }

  abstract void appendNull();

  abstract FlatVector take();

  /// Adds NULL in place of a value of the wrong shape.
  final void refuse(JsonParser parser, String cause) throws IOException {
    appendNull();
    context.report(path, cause);
    parser.skipChildren();
  }

  /// The fields of a row or of a STRUCT.
  static final class Members {
    private static final int MAX_REMEMBERED_KEYS = 20_000;

    private final Context context;
    private final String prefix;
    private final List<String> names;
    private final JsonColumn[] columns;
    private final boolean[] required;
    private final boolean[] mayBeMissing;
    private final boolean[] seen;
    private final Object2IntMap<String> positions = new Object2IntOpenHashMap<>();

    // Objects mostly repeat the keys of the one before, in order.
    private final @Nullable String[] lastKeys;
    private final int[] lastPositions;
    private int seenCount;

    Members(Context context, String prefix, List<Field> fields, Predicate<Field> filledLater) {
      this.context = context;
      this.prefix = prefix;
      names = fields.stream().map(Field::name).toList();
      columns = new JsonColumn[fields.size()];
      required = new boolean[columns.length];
      mayBeMissing = new boolean[columns.length];
      seen = new boolean[columns.length];
      lastKeys = new String[columns.length + 1];
      lastPositions = new int[columns.length + 1];
      positions.defaultReturnValue(-1);
      for (int i = 0; i < columns.length; i++) {
        Field field = fields.get(i);
        columns[i] = of(context, prefix + field.name(), field, field.type());
        required[i] = field.required() && !(field.type() instanceof ArrayType);
        mayBeMissing[i] = !required[i] || filledLater.test(field);
        positions.put(field.name().toLowerCase(Locale.ROOT), i);
      }
    }

    /// Reads the rest of an object that has just started.
    void read(JsonParser parser) throws IOException {
      Arrays.fill(seen, false);
      seenCount = 0;
      try {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          readMember(parser, key, parser.nextToken());
        }
      } finally {
        for (int i = 0; !isComplete() && i < columns.length; i++) {
          if (!seen[i]) {
            columns[i].appendNull();
            if (!mayBeMissing[i]) {
              context.report(columns[i].path, "this required field is missing");
            }
          }
        }
      }
    }

    private void readMember(JsonParser parser, String key, JsonToken token) throws IOException {
      if (!key.equals(lastKeys[seenCount])) {
        lastKeys[seenCount] = key;
        lastPositions[seenCount] = find(key);
      }
      int position = lastPositions[seenCount];
      if (position < 0 || seen[position]) {
        if (position >= 0) {
          context.report(columns[position].path, "the object has this key twice");
        } else if (!context.options.ignoreUnknownValues()) {
          context.report(prefix + ValueText.excerpt(key), "no such field");
        }
        parser.skipChildren();
        return;
      }
      seen[position] = true;
      seenCount++;
      if (token != JsonToken.VALUE_NULL || columns[position].takesNull()) {
        columns[position].read(parser, token);
      } else if (required[position]) {
        columns[position].refuse(parser, "this required field cannot be null");
      } else {
        columns[position].appendNull();
      }
    }

    private int find(String key) {
      String lowerCase = key.toLowerCase(Locale.ROOT);
      if (!context.looseNames || positions.containsKey(lowerCase)) {
        return positions.getInt(lowerCase);
      }
      int position = ColumnNames.match(List.of(key), names).getFirst();
      if (positions.size() < MAX_REMEMBERED_KEYS) {
        positions.put(lowerCase, position);
      }
      return position;
    }

    boolean isComplete() {
      return seenCount == columns.length;
    }

    boolean isMissing(int position) {
      return !seen[position];
    }

    List<FlatVector> take() {
      return Arrays.stream(columns).map(JsonColumn::take).toList();
    }
  }

  /// An ARRAY. As in a table, null is an empty one.
  static final class Repeated extends JsonColumn {
    private final ArrayType type;
    private final JsonColumn elements;
    private final IntArrayList ends = new IntArrayList();
    private int count;

    private Repeated(Context context, String path, ArrayType type, JsonColumn elements) {
      super(context, path);
      this.type = type;
      this.elements = elements;
    }

    @Override
    void read(JsonParser parser, JsonToken token) throws IOException {
      if (token != JsonToken.START_ARRAY) {
        refuse(parser, "a repeated field takes a JSON array");
        return;
      }
      try {
        for (JsonToken t = parser.nextToken(); t != JsonToken.END_ARRAY; t = parser.nextToken()) {
          count++;
          if (t == JsonToken.VALUE_NULL && !elements.takesNull()) {
            elements.refuse(parser, "an array cannot have a null element");
          } else {
            elements.read(parser, t);
          }
        }
      } finally {
        ends.add(count);
      }
    }

    @Override
    void appendNull() {
      ends.add(count);
    }

    @Override
    FlatVector take() {
      int size = ends.size();
      int[] starts = new int[size + 1];
      ends.getElements(0, starts, 1, size);
      FlatVector arrays =
          new ArrayVector(type, size, elements.take(), starts, ends.toIntArray(), null);
      ends.clear();
      count = 0;
      return arrays;
    }
  }

  /// A STRUCT.
  static final class Nested extends JsonColumn {
    private final StructType type;
    private final Members members;
    private boolean[] nulls = new boolean[16];
    private int size;

    private Nested(Context context, String path, StructType type, Field field) {
      super(context, path);
      this.type = type;
      members = new Members(context, path + ".", Fields.partsOf(field), _ -> false);
    }

    @Override
    void read(JsonParser parser, JsonToken token) throws IOException {
      if (token == JsonToken.START_OBJECT) {
        add(false);
        members.read(parser);
      } else {
        refuse(parser, "a record takes a JSON object");
      }
    }

    @Override
    void appendNull() {
      add(true);
      for (JsonColumn column : members.columns) {
        column.appendNull();
      }
    }

    @Override
    FlatVector take() {
      FlatVector structs = new StructVector(type, size, members.take(), Arrays.copyOf(nulls, size));
      size = 0;
      return structs;
    }

    private void add(boolean isNull) {
      nulls = size < nulls.length ? nulls : Arrays.copyOf(nulls, 2 * size);
      nulls[size++] = isNull;
    }
  }
}
