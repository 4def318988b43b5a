package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Reshape;
import dev.freshet.sql.syntax.Reshape.ColumnSet;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;

/// Binds UNPIVOT as the UNNEST of an array that has a STRUCT for each set of columns.
record UnpivotBinder(
    Analysis analysis, Deferred deferred, FromBinder.Source input, Reshape.Unpivot unpivot) {
  BoundQuery bind() {
    List<Named> others = new ArrayList<>(Named.shown(input.scope().columns()));
    List<List<Expr>> sets = Lists.map(unpivot.sets(), this::fields);
    List<Type> types = Exprs.types(sets.getFirst());
    for (int i = 0; i < sets.size(); i++) {
      List<Identifier> columns = unpivot.sets().get(i).columns();
      if (!Exprs.types(sets.get(i)).equals(types)) {
        throw invalidQuery(
                "The columns and label of each set in UNPIVOT must have the same types: %s and %s"
                    .formatted(types, Exprs.types(sets.get(i))))
            .at(columns.getFirst().position());
      }
      columns.forEach(name -> others.removeIf(column -> name.is(column.name())));
    }
    StructType type = StructType.anonymous(types);
    Expr array =
        Exprs.construct(
            new ArrayType(type), Lists.map(sets, fields -> Exprs.construct(type, fields)));
    Column element = analysis.newColumn("unpivoted", type);
    List<Expr> present = new ArrayList<>();
    for (Identifier name : unpivot.values()) {
      others.add(new Named(name.text(), Exprs.field(element, present.size())));
      present.add(Expressions.not(Expressions.test(Operators.IS_NULL, others.getLast().value())));
    }
    others.add(new Named(unpivot.label().text(), Exprs.field(element, present.size())));
    RelationBuilder rows = input.rows();
    rows.unnest(
        new FromBinder.Elements(array, element, analysis.newColumn("offset", INT64), Scope.EMPTY),
        unpivot.includeNulls() ? Expr.TRUE : Expressions.or(present),
        false);
    return rows.finish(
        Lists.map(others, it -> Output.of(it.name(), rows.column(it.name(), it.value()))), false);
  }

  /// The set's columns, then its label.
  private List<Expr> fields(ColumnSet set) {
    if (set.columns().size() != unpivot.values().size()) {
      throw invalidQuery("Each set in UNPIVOT must have " + unpivot.values().size() + " columns")
          .at(set.columns().getFirst().position());
    }
    List<Expr> fields = new ArrayList<>();
    for (Identifier name : set.columns()) {
      fields.add(
          Scope.column(input.scope().columns(), name.text())
              .orElseThrow(() -> invalidQuery("Unrecognized name: " + name).at(name.position()))
              .value());
    }
    fields.add(
        switch (set.label()) {
          case null -> Exprs.string(String.join("_", Lists.map(set.columns(), Identifier::text)));
          case SqlExpression.StringLiteral text -> Exprs.string(text.value());
          case SqlExpression.IntegerLiteral number -> Exprs.integer(number.value());
          case SqlExpression other ->
              throw invalidQuery("A label in UNPIVOT must be a string or an integer literal")
                  .at(other.position());
        });
    return fields;
  }
}
