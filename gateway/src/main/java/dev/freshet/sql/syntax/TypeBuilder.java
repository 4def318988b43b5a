package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.FieldTypeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IdentifierContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StructTypeContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TypeContext;
import dev.freshet.sql.syntax.SqlType.ArrayOf;
import dev.freshet.sql.syntax.SqlType.FieldDefinition;
import dev.freshet.sql.syntax.SqlType.NamedType;
import dev.freshet.sql.syntax.SqlType.StructOf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Builds types and column definitions from the parse tree.
final class TypeBuilder {
  private TypeBuilder() {}

  static SqlType type(TypeContext type) {
    if (type.ARRAY() != null) {
      return new ArrayOf(Trees.position(type), type(type.type()));
    }
    if (type.structType() != null) {
      return struct(type.structType());
    }
    List<Long> parameters =
        Trees.map(type.INTEGER(), number -> PrimaryBuilder.integer(number.getSymbol(), ""));
    return new NamedType(Trees.position(type), Trees.name(type.getStart()), parameters);
  }

  static SqlType struct(StructTypeContext struct) {
    return new StructOf(
        Trees.position(struct),
        Trees.map(struct.structField(), field -> field(field.identifier(), field.fieldType())));
  }

  private static FieldDefinition field(@Nullable IdentifierContext name, FieldTypeContext field) {
    return new FieldDefinition(
        Trees.position(name == null ? field : name),
        name == null ? null : Trees.name(name.getStart()),
        type(field.type()),
        field.NOT() != null,
        DefinitionBuilder.options(field.optionList()));
  }
}
