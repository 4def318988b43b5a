package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.FLOAT64;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.ArrayConstructor;
import dev.freshet.sql.syntax.SqlExpression.NamedParameter;
import dev.freshet.sql.syntax.SqlExpression.PositionalParameter;
import dev.freshet.sql.syntax.SqlExpression.StructConstructor;
import dev.freshet.sql.syntax.SqlExpression.TypedLiteral;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.sql.syntax.SqlType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/// Binds values that are written out: literals, parameters, and ARRAY and STRUCT constructors.
record ValueBinder(ExpressionBinder binder) {
  Typed floatingPoint(String text) {
    double value = Double.parseDouble(text);
    if (Double.isInfinite(value)) {
      throw invalidQuery("Invalid floating point literal: " + text);
    }
    // An exponent that underflows a double may be beyond BigDecimal's range too.
    BigDecimal exact = value == 0 ? BigDecimal.ZERO : new BigDecimal(text);
    return new Typed.Decimal(new Literal(value, FLOAT64), exact);
  }

  Typed typedLiteral(TypedLiteral literal) {
    ScalarType type = (ScalarType) Types.plain(literal.type(), "literals");
    return new Typed.Fixed(binder.coercions().typedLiteral(literal.text(), type));
  }

  Typed parameter(NamedParameter parameter) {
    Literal value = context().namedParameters().get(parameter.name().toLowerCase(Locale.ROOT));
    if (value == null) {
      throw invalidQuery("Query parameter '" + parameter.name() + "' not found");
    }
    return new Typed.Constant(value);
  }

  Typed parameter(PositionalParameter parameter) {
    List<Literal> values = context().positionalParameters();
    if (parameter.index() >= values.size()) {
      throw invalidQuery(
          "Query parameter number %d is not defined (%d provided)"
              .formatted(parameter.index() + 1, values.size()));
    }
    return new Typed.Constant(values.get(parameter.index()));
  }

  Typed array(ArrayConstructor array) {
    SqlType declared = array.elementType();
    if (declared != null) {
      return declared(Types.arrayOf(Types.plain(declared, "constructors")), array.elements());
    }
    List<Typed> elements = binder.bindAll(array.elements());
    Type element =
        Supertypes.of(elements)
            .orElseThrow(
                () ->
                    invalidQuery(
                        "Array elements of types {"
                            + Supertypes.describe(elements)
                            + "} do not have a common supertype"));
    Coercions coercions = binder.coercions();
    List<Expr> converted = elements.stream().map(e -> coercions.coerce(e, element)).toList();
    return new Typed.Constructed(Exprs.construct(Types.arrayOf(element), converted), elements);
  }

  Typed struct(StructConstructor struct) {
    List<SqlExpression> values = struct.fields().stream().map(Aliased::expression).toList();
    SqlType declared = struct.type();
    if (declared == null) {
      return struct(
          struct.fields().stream()
              .map(f -> struct.tuple() ? "" : ExpressionBinder.nameOf(f))
              .toList(),
          binder.bindAll(values));
    }
    StructType type = (StructType) Types.plain(declared, "constructors");
    if (struct.fields().stream().anyMatch(field -> field.alias() != null)) {
      throw invalidQuery(
          "STRUCT constructors cannot specify both an explicit type and field names with AS");
    }
    if (type.fields().size() != values.size()) {
      throw invalidQuery(
          "STRUCT type has %d fields but constructor call has %d fields"
              .formatted(type.fields().size(), values.size()));
    }
    return declared(type, values);
  }

  static Typed struct(List<String> names, List<Typed> values) {
    List<StructType.Field> fields =
        IntStream.range(0, names.size())
            .mapToObj(i -> new StructType.Field(names.get(i), values.get(i).type()))
            .toList();
    return new Typed.Constructed(
        Exprs.construct(new StructType(fields), Typed.exprs(values)), values);
  }

  private Typed declared(Type type, List<SqlExpression> values) {
    List<Expr> parts = new ArrayList<>();
    for (SqlExpression value : values) {
      Type part = Types.part(type, parts.size());
      parts.add(
          binder.bindAs(value, part, found -> "Type " + found + " does not coerce to " + part));
    }
    return new Typed.Fixed(Exprs.construct(type, parts));
  }

  private AnalysisContext context() {
    if (binder.analysis().inView()) {
      throw invalidQuery("Query parameters cannot be used in a view");
    }
    return binder.analysis().context();
  }
}
