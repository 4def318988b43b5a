package dev.freshet.sql.planning.rule;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.ApplyExists;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.ApplyScalar;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Reference;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relation.Share;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relation.Values;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/// Removes the columns that nothing needs, with the work that only they needed. Unlike a [Rule], it
/// sees the whole plan.
///
///     before: needs a <- Project[a := x, b := y + 1] <- Scan[x, y]
///     after:  needs a <- Project[a := x] <- Scan[x]
public final class PruneColumns {
  /// Every column named so far, walking from the root. Ids are unique, so one set serves the plan.
  private final BitSet needed;

  private final Map<Integer, Set<Column>> referenced = new HashMap<>();

  private PruneColumns(BitSet needed) {
    this.needed = needed;
  }

  public static Relation keeping(List<Column> outputs, Relation root) {
    return new PruneColumns(Expressions.columnIds(outputs)).prune(root);
  }

  private Relation prune(Relation relation) {
    return switch (relation) {
      case ApplyScalar it when !Relations.columnIds(it.subquery()).intersects(needed) ->
          prune(it.input());
      case ApplyExists it when !isNeeded(it.mark()) -> prune(it.input());
      case ApplyIn it when !isNeeded(it.mark()) -> prune(it.input());
      case MarkJoin it when !isNeeded(it.mark()) -> prune(it.left());
      case Relation.Window it
          when !Expressions.columnIds(Relations.ownColumns(it)).intersects(needed) ->
          prune(it.input());
      case Share share -> prune(share);
      default -> {
        Relation node = trim(relation);
        needed.or(Relations.namedIds(node));
        // A subquery comes last among the inputs, and may need columns of the first.
        List<Relation> inputs = Relations.inputs(node).reversed();
        List<Relation> pruned = Lists.rewrite(inputs, this::prune);
        yield Lists.same(pruned, inputs) ? node : Relations.withInputs(node, pruned.reversed());
      }
    };
  }

  private Relation prune(Share share) {
    Set<Column> read = new HashSet<>();
    referenced.put(share.id(), read);
    Relation body = prune(share.body());
    List<Column> shared = Lists.filter(share.shared(), read::contains);
    needed.or(Expressions.columnIds(shared));
    return new Share(share.id(), prune(share.definition()), shared, body);
  }

  /// The node without its own unneeded columns.
  private Relation trim(Relation node) {
    if (node instanceof Reference(int id, List<Column> sources, List<Column> columns)) {
      requireNonNull(referenced.get(id)).addAll(kept(sources, columns));
    }
    if (Relations.ownColumns(node).stream().allMatch(this::isNeeded)) {
      return node;
    }
    return switch (node) {
      case Scan(Entity.Table table, List<Column> columns, List<TableColumn> stored, double share) ->
          new Scan(table, kept(columns, columns), kept(stored, columns), share);
      case Values(List<Column> columns, List<List<Expr>> rows) ->
          new Values(kept(columns, columns), Lists.map(rows, row -> kept(row, columns)));
      case Reference(int id, List<Column> sources, List<Column> columns) ->
          new Reference(id, kept(sources, columns), kept(columns, columns));
      case UnionAll(List<Relation> inputs, List<List<Column>> sources, List<Column> columns) ->
          new UnionAll(inputs, Lists.map(sources, it -> kept(it, columns)), kept(columns, columns));
      case Project(Relation input, List<Assignment> assignments) ->
          new Project(input, Lists.filter(assignments, it -> isNeeded(it.column())));
      case Aggregate(Relation input, List<Column> keys, List<Measure> measures) ->
          new Aggregate(input, keys, Lists.filter(measures, it -> isNeeded(it.column())));
      case Relation.Window it ->
          new Relation.Window(
              it.input(),
              it.partition(),
              it.order(),
              Lists.filter(it.functions(), each -> isNeeded(each.column())));
      default -> node;
    };
  }

  /// The items at the positions of the needed columns.
  private <T> List<T> kept(List<T> items, List<Column> columns) {
    return IntStream.range(0, items.size())
        .filter(i -> isNeeded(columns.get(i)))
        .mapToObj(items::get)
        .toList();
  }

  private boolean isNeeded(Column column) {
    return needed.get(column.id());
  }
}
