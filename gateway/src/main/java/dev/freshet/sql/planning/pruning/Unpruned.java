package dev.freshet.sql.planning.pruning;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.planning.condition.Comparison;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// A part of a scan's filter that let it skip nothing, and why, for people to read.
public record Unpruned(String filter, String reason) {
  /// The parts of `condition` that statistics cannot test, and if the scan skips nothing, the rest.
  public static List<Unpruned> of(
      Scan scan,
      Expr condition,
      boolean skipsNothing,
      Environment environment,
      Function<Expr, String> text) {
    Diagnosis diagnosis = new Diagnosis(scan, environment, text);
    List<Unpruned> found = new ArrayList<>();
    for (Expr part : Expressions.conjuncts(condition)) {
      if (diagnosis.isUntestable(part)) {
        found.add(new Unpruned(text.apply(part), diagnosis.obstacle(part)));
      } else if (skipsNothing) {
        found.add(new Unpruned(text.apply(part), diagnosis.overlap(part)));
      }
    }
    return found;
  }

  private record Diagnosis(Scan scan, Environment environment, Function<Expr, String> text) {
    boolean isUntestable(Expr condition) {
      try {
        return new MayMatch(environment).mayBe(true, condition).equals(Expr.TRUE);
      } catch (FreshetException _) {
        return true; // As the pruner takes it.
      }
    }

    String obstacle(Expr condition) {
      if (Expressions.isCall(condition, Operators.COALESCE)) {
        // The planner wraps a filter in one to move it below a join.
        return obstacle(((Call) condition).arguments().getFirst());
      }
      List<Expr> sides = Expressions.disjuncts(condition);
      Optional<Expr> side = sides.stream().filter(this::isUntestable).findFirst();
      if (sides.size() > 1 && side.isPresent()) {
        return "any row might meet " + text.apply(side.get()) + ", which is one side of an OR";
      }
      if (Expressions.columns(condition).size() > 1) {
        return "it tests several columns together, and statistics describe one at a time";
      }
      Expr tested =
          Expressions.isCall(condition, Operators.IN)
              ? ((Call) condition).arguments().getFirst()
              : Comparison.of(condition).map(Comparison::value).orElse(condition);
      if (tested instanceof Call && !tested.equals(condition) && columnOf(tested).isPresent()) {
        return "the range of %s does not follow from the range of %s; compare the column itself"
            .formatted(text.apply(tested), text.apply(columnOf(tested).get()));
      }
      return "only a column's comparison with constants can be tested against its range";
    }

    String overlap(Expr condition) {
      String everywhere = "every part of the table has a range of values that may match";
      Layout layout = scan.table().layout();
      Partitioning by = layout.partitioning();
      if (by == null) {
        return everywhere + ", and the table is not partitioned";
      }
      int at = Lists.map(scan.stored(), TableColumn::id).indexOf(by.columnId());
      if (at >= 0 && Expressions.columns(condition).contains(scan.columns().get(at))) {
        return everywhere;
      }
      return everywhere
          + "; the table is partitioned by "
          + layout.column(by.columnId()).map(TableColumn::name).orElse("_PARTITIONTIME");
    }

    private static Optional<Column> columnOf(Expr value) {
      return Expressions.columns(value).stream().findFirst();
    }
  }
}
