package dev.freshet.storage.format.parquet;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.Fields;
import dev.freshet.storage.format.TypeChoices;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.SchemaNode;
import dev.hardwood.schema.SchemaNode.GroupNode;
import dev.hardwood.schema.SchemaNode.PrimitiveNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A node of a Parquet schema as a field, and how its values are put together from a batch of each
/// leaf column.
record ParquetColumn(Field field, Function<ColumnReaders, FlatVector> read) {
  /// The columns of a file.
  static List<ParquetColumn> of(ParquetFileReader file, TypeChoices types) {
    Map<String, String> notes =
        Objects.requireNonNullElse(file.getFileMetaData().keyValueMetadata(), Map.of());
    Mapper mapper = new Mapper(types, notes);
    return file.getFileSchema().getRootNode().children().stream()
        .map(node -> mapper.column(node, node.name(), new Depth(0, 0)))
        .toList();
  }

  /// The levels of the nearest repeated node above. Among a leaf's levels, each entry that repeats
  /// no deeper and is defined at least so far stands for one value at this depth.
  private record Depth(int repetition, int definition) {
    boolean hasValueAt(int @Nullable [] repetitions, int[] definitions, int entry) {
      return (repetitions == null || repetitions[entry] <= repetition)
          && definitions[entry] >= definition;
    }
  }

  private record Mapper(TypeChoices types, Map<String, String> notes) {
    ParquetColumn column(SchemaNode node, String path, Depth depth) {
      if (node.repetitionType() != RepetitionType.REPEATED) {
        return item(node, path, depth);
      }
      Depth inner = new Depth(node.maxRepetitionLevel(), node.maxDefinitionLevel());
      return repeated(node, item(node, path, inner), depth, inner);
    }

    /// One value of a node, whether or not the node repeats.
    private ParquetColumn item(SchemaNode node, String path, Depth depth) {
      boolean required = node.repetitionType() == RepetitionType.REQUIRED;
      if (node instanceof PrimitiveNode leaf) {
        var values = new ParquetLeaf(leaf, path, types, notes.get(ParquetSchemas.TYPE_OF + path));
        return new ParquetColumn(
            Fields.scalar(node.name(), values.type(), required),
            readers -> values.read(readers.getColumnReader(leaf.columnIndex())));
      }
      GroupNode group = (GroupNode) node;
      if (group.isVariant()) {
        throw FreshetException.notImplemented("Parquet's VARIANT, in the field " + path);
      }
      boolean ownFile = notes.containsKey(ParquetSchemas.WRITER);
      if (((group.isList() && (types.lists() || ownFile)) || (group.isMap() && types.maps()))
          && node.repetitionType() != RepetitionType.REPEATED
          && group.children().size() == 1
          && group.children().getFirst().repetitionType() == RepetitionType.REPEATED) {
        return collection(group, path, depth);
      }
      List<ParquetColumn> parts =
          group.children().stream()
              .map(child -> column(child, path + "." + child.name(), depth))
              .toList();
      return struct(group, parts, depth);
    }

    /// A LIST or a MAP as an ARRAY. SQL has no array of arrays, so an inner one keeps its record.
    private ParquetColumn collection(GroupNode group, String path, Depth depth) {
      SchemaNode entries = group.children().getFirst();
      String entryPath = path + "." + entries.name();
      Depth inner = new Depth(entries.maxRepetitionLevel(), entries.maxDefinitionLevel());
      ParquetColumn element = item(entries, entryPath, inner);
      // The format's rules for older files, in which the repeated node is itself the element.
      if (group.isList()
          && entries instanceof GroupNode wrapper
          && wrapper.children().size() == 1
          && !wrapper.name().equals("array")
          && !wrapper.name().equals(group.name() + "_tuple")
          && !(element.field.fields().getFirst().type() instanceof ArrayType)) {
        SchemaNode only = wrapper.children().getFirst();
        element = item(only, entryPath + "." + only.name(), inner);
      }
      return repeated(group, element, depth, inner);
    }
  }

  private static ParquetColumn struct(GroupNode group, List<ParquetColumn> parts, Depth depth) {
    boolean required = group.repetitionType() == RepetitionType.REQUIRED;
    Field field =
        Fields.struct(group.name(), parts.stream().map(ParquetColumn::field).toList(), required);
    int leaf = firstLeaf(group);
    return new ParquetColumn(
        field,
        readers -> {
          List<FlatVector> values = parts.stream().map(part -> part.read.apply(readers)).toList();
          boolean[] nulls = new boolean[values.getFirst().size()];
          if (group.maxDefinitionLevel() > depth.definition()) {
            ColumnReader levels = readers.getColumnReader(leaf);
            int[] repetitions = levels.getRepetitionLevels();
            int[] definitions = levels.getDefinitionLevels();
            for (int entry = 0, row = 0; row < nulls.length; entry++) {
              if (depth.hasValueAt(repetitions, definitions, entry)) {
                nulls[row++] = definitions[entry] < group.maxDefinitionLevel();
              }
            }
          }
          return new StructVector((StructType) field.type(), nulls.length, values, nulls);
        });
  }

  private static ParquetColumn repeated(
      SchemaNode node, ParquetColumn item, Depth outer, Depth inner) {
    Field field = Fields.repeated(node.name(), item.field);
    int leaf = firstLeaf(node);
    return new ParquetColumn(
        field,
        readers -> {
          ColumnReader levels = readers.getColumnReader(leaf);
          int[] repetitions = levels.getRepetitionLevels();
          int[] definitions = levels.getDefinitionLevels();
          int[] starts = new int[definitions.length];
          int[] ends = new int[definitions.length];
          int size = 0;
          int count = 0;
          for (int entry = 0; entry < definitions.length; entry++) {
            if (outer.hasValueAt(repetitions, definitions, entry)) {
              starts[size] = count;
              ends[size++] = count;
            }
            if (inner.hasValueAt(repetitions, definitions, entry)) {
              ends[size - 1] = ++count;
            }
          }
          FlatVector elements = item.read.apply(readers);
          if (elements.size() != count) {
            throw new IllegalStateException(
                "the levels of " + node.name() + " do not fit its values");
          }
          if (elements.nulls() != null && IntStream.range(0, count).anyMatch(elements::isNull)) {
            throw FreshetException.invalid(
                "the list %s has a NULL element, which an ARRAY cannot. To keep its elements as records, use --list-records, or leave out enableListInference"
                    .formatted(node.name()));
          }
          return new ArrayVector((ArrayType) field.type(), size, elements, starts, ends, null);
        });
  }

  private static int firstLeaf(SchemaNode node) {
    return node instanceof GroupNode group
        ? firstLeaf(group.children().getFirst())
        : ((PrimitiveNode) node).columnIndex();
  }
}
