package dev.freshet.sql.planning.subquery;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.List;

/// A limit that counts within each group: the group's first rows are gathered into an array, which
/// is then unnested.
final class LimitPerGroup {
  private LimitPerGroup() {}

  static Relation of(Limit limit, List<SortKey> order, List<Column> keys, ColumnIds ids) {
    List<Column> columns = Lists.filter(Relations.columns(limit), it -> !keys.contains(it));
    // The last field is there for a row with no other.
    List<Expr> fields = Lists.concat(columns, List.of(Expr.TRUE));
    Type rowType = StructType.anonymous(Lists.map(fields, Expr::type));
    Column row = ids.create("row", rowType);
    Relation packed =
        Relations.extend(
            limit.input(),
            List.of(new Assignment(row, new Call(Operators.STRUCT, fields, rowType, false))));

    Measure rows = firstRows(row, columns, order, limit.end(), ids);
    Column element = ids.copy(row);
    Column offset = ids.create("offset", ScalarType.INT64);
    Relation unnested =
        new Unnest(
            new Aggregate(packed, keys, List.of(rows)),
            rows.column(),
            element,
            offset,
            Expressions.test(Operators.GREATER_OR_EQUAL, offset, integer(limit.offset())),
            false);

    List<Assignment> unpacked = Relations.passThrough(keys);
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      unpacked.add(
          new Assignment(column, Expr.call(Operators.FIELD, column.type(), element, integer(i))));
    }
    return new Project(unnested, unpacked);
  }

  private static Measure firstRows(
      Column row, List<Column> columns, List<SortKey> order, long count, ColumnIds ids) {
    List<Column> inputs = new ArrayList<>(List.of(row));
    List<SortKey> positions = new ArrayList<>();
    for (SortKey key : order) {
      positions.add(new SortKey(inputs.size(), key.descending(), key.nullsFirst()));
      inputs.add(Lists.filter(columns, it -> it.id() == key.column()).getFirst());
    }
    Type type = new ArrayType(row.type());
    List<Type> inputTypes = Lists.map(inputs, Column::type);
    return new Measure(
        ids.create("rows", type),
        new Aggregation("array_agg", inputTypes, 1, type, false, false, positions, count),
        inputs);
  }

  private static Expr integer(long value) {
    return new Literal(value, ScalarType.INT64);
  }
}
