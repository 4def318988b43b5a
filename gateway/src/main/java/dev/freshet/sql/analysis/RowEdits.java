package dev.freshet.sql.analysis;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Turns the rows that a statement finds into the input of a write that
/// [removes][dev.freshet.engine.plan.Step.Removes] rows.
record RowEdits(EditedTable table) {
  /// What to do with a row that meets `condition`.
  ///
  /// @param removes whether the table's row goes
  /// @param written a value for each of the table's [columns][EditedTable#columns], if a row comes
  record Action(Expr condition, boolean removes, @Nullable List<Expr> written) {}

  /// Each row takes the first action whose condition it meets, if any.
  BoundQuery apply(RelationBuilder rows, List<Action> actions) {
    List<List<Expr>> edits = Lists.map(actions, this::edit);
    List<Expr> values;
    if (actions.size() == 1) {
      rows.filter(actions.getFirst().condition());
      values = edits.getFirst();
    } else {
      Column chosen = rows.column("clause", choice(actions));
      rows.filter(Expressions.not(Expressions.test(Operators.IS_NULL, chosen)));
      values =
          IntStream.range(0, edits.getFirst().size())
              .mapToObj(i -> choose(chosen, Lists.map(edits, edit -> edit.get(i))))
              .toList();
    }
    List<String> names =
        Lists.concat(Lists.map(table.columns(), TableColumn::name), List.of("removed", "written"));
    List<Output> outputs = new ArrayList<>();
    for (String name : names) {
      outputs.add(Output.of(name, rows.column(name, values.get(outputs.size()))));
    }
    return rows.finish(outputs, false);
  }

  private List<Expr> edit(Action action) {
    List<Expr> written = action.written();
    List<Expr> values =
        new ArrayList<>(
            written == null
                ? Lists.map(table.columns(), it -> new Literal(null, it.type()))
                : written);
    values.add(action.removes() ? table.address() : new Literal(null, ScalarType.INT64));
    values.add(written == null ? Expr.FALSE : Expr.TRUE);
    return values;
  }

  private static Expr choice(List<Action> actions) {
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < actions.size(); i++) {
      arguments.addAll(List.of(actions.get(i).condition(), Exprs.integer(i)));
    }
    arguments.add(new Literal(null, ScalarType.INT64));
    return new Call(Operators.CASE, arguments, ScalarType.INT64, false);
  }

  private static Expr choose(Column chosen, List<Expr> values) {
    Expr last = values.getLast();
    List<Expr> arguments = new ArrayList<>(List.of(chosen));
    for (int i = 0; i < values.size(); i++) {
      if (!values.get(i).equals(last)) {
        arguments.addAll(List.of(Exprs.integer(i), values.get(i)));
      }
    }
    arguments.add(last);
    return arguments.size() == 2 ? last : new Call(Operators.SWITCH, arguments, last.type(), false);
  }
}
