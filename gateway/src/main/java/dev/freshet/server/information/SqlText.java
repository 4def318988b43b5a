package dev.freshet.server.information;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Spells names, strings and types so that the parser reads them back.
final class SqlText {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private SqlText() {}

  static String string(String text) {
    return quote(text, '"');
  }

  static String name(String name) {
    return WORD.matcher(name).matches() && !isReserved(name) ? name : quote(name, '`');
  }

  static String name(DatasetName name) {
    return quote(name.project() + "." + name.dataset(), '`');
  }

  static String name(TableName name) {
    DatasetName dataset = name.dataset();
    return quote(dataset.project() + "." + dataset.dataset() + "." + name.table(), '`');
  }

  static String names(List<String> names) {
    return String.join(", ", Lists.map(names, SqlText::name));
  }

  /// The field's type with its parameters. `part` spells what follows the name of a STRUCT's field.
  static String type(Field field, Function<Field, String> part) {
    Type type = field.type() instanceof ArrayType(Type element) ? element : field.type();
    String text = type.toString();
    if (type instanceof StructType) {
      text =
          parts(field).stream()
              .map(it -> (it.name().isEmpty() ? "" : name(it.name()) + " ") + part.apply(it))
              .collect(Collectors.joining(", ", "STRUCT<", ">"));
    } else if (field.precision() > 0) {
      text += "(" + field.precision() + (field.scale() > 0 ? ", " + field.scale() : "") + ")";
    }
    return field.type() instanceof ArrayType ? "ARRAY<" + text + ">" : text;
  }

  static String type(Field field) {
    return type(field, SqlText::type);
  }

  /// The fields of a STRUCT or an ARRAY of them, and none for any other type.
  static List<Field> parts(Field field) {
    Type type = field.type() instanceof ArrayType(Type element) ? element : field.type();
    return field.fields().isEmpty() && type instanceof StructType struct
        ? Lists.map(struct.fields(), it -> Field.of(it.name(), it.type()))
        : field.fields();
  }

  private static boolean isReserved(String word) {
    try {
      return !(SqlParser.parseExpression(word) instanceof SqlExpression.Name);
    } catch (FreshetException _) {
      return true;
    }
  }

  private static String quote(String text, char mark) {
    StringBuilder quoted = new StringBuilder().append(mark);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == mark || c == '\\') {
        quoted.append('\\').append(c);
      } else if (c == '\n') {
        quoted.append("\\n");
      } else if (c < ' ') {
        quoted.append("\\u%04x".formatted((int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append(mark).toString();
  }
}
