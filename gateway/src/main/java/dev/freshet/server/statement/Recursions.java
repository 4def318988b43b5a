package dev.freshet.server.statement;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Recursion;
import dev.freshet.sql.relation.Relation.Reference;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs the recursive queries within a query, and puts their rows in their place. Each round is a
/// query of its own on the shards, and the gateway holds the rows between them.
final class Recursions {
  private static final int MAX_ROUNDS = 500;

  /// What all of a statement's recursions may give.
  private static final long MAX_BYTES = 32 << 20;

  private final Query query;
  private final @Nullable Rounds rounds;
  private long bytes;

  /// Runs a query that has no recursion, and hands over its rows as they come.
  interface Rounds {
    void run(Query round, Consumer<Batch> rows);
  }

  private Recursions(Query query, @Nullable Rounds rounds) {
    this.query = query;
    this.rounds = rounds;
  }

  /// With no `rounds`, nothing is run: each recursion becomes its base and one step, to be planned.
  static Query resolve(Query query, @Nullable Rounds rounds) {
    Relation root = new Recursions(query, rounds).resolve(query.root());
    return new Query(root, query.outputs(), query.fields(), query.ids());
  }

  private Relation resolve(Relation relation) {
    Relation node = Relations.rewriteInputs(relation, this::resolve);
    if (!(node instanceof Recursion recursion)) {
      return node;
    }
    if (rounds == null) {
      List<Relation> inputs =
          List.of(recursion.base(), step(recursion.step(), recursion, List.of()));
      return new Relation.UnionAll(inputs, recursion.sources(), recursion.columns());
    }
    List<Object> all = new ArrayList<>();
    List<Object> last = run(rounds, recursion.base(), recursion.sources().getFirst());
    for (int round = 1; !last.isEmpty(); round++) {
      if (round > MAX_ROUNDS) {
        throw invalidQuery(
            "A recursive CTE has reached the maximum number of iterations: " + MAX_ROUNDS);
      }
      all.addAll(last);
      last = run(rounds, step(recursion.step(), recursion, last), recursion.sources().getLast());
    }
    return holding(all, recursion.columns());
  }

  private List<Object> run(Rounds runner, Relation relation, List<Column> columns) {
    List<Object> rows = new ArrayList<>();
    List<Field> fields = Lists.map(columns, it -> Field.of(query.ids().nameOf(it), it.type()));
    runner.run(
        new Query(relation, columns, fields, query.ids()),
        batch -> {
          bytes += batch.copy().retainedBytes();
          if (bytes > MAX_BYTES) {
            throw FreshetException.resourcesExceeded(
                "recursive queries may give at most " + (MAX_BYTES >> 20) + " MiB of rows");
          }
          for (int row = 0; row < batch.size(); row++) {
            rows.add(batch.row(row));
          }
        });
    return rows;
  }

  private Relation step(Relation node, Recursion recursion, List<Object> previous) {
    return node instanceof Reference reference && reference.id() == recursion.id()
        ? holding(previous, reference.columns())
        : Relations.rewriteInputs(node, input -> step(input, recursion, previous));
  }

  /// One array, which the planner's rules need not look into as they would into VALUES.
  private Relation holding(List<Object> rows, List<Column> columns) {
    StructType type = StructType.anonymous(Lists.map(columns, Column::type));
    Column row = query.ids().create("row", type);
    List<Relation.Assignment> fields = new ArrayList<>();
    for (Column column : columns) {
      Literal position = new Literal((long) fields.size(), INT64);
      fields.add(
          new Relation.Assignment(
              column, Expr.call(Operators.FIELD, column.type(), row, position)));
    }
    Literal array = new Literal(rows, new ArrayType(type));
    return new Relation.Project(
        new Relation.Unnest(
            Relations.ONE_ROW, array, row, query.ids().create("offset", INT64), Expr.TRUE, false),
        fields);
  }
}
