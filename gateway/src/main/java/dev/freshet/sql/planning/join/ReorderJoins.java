package dev.freshet.sql.planning.join;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relations;
import dev.freshet.sql.relation.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Puts each tree of inner, semi and anti joins in its cheapest order: by trying every bushy tree
/// with no cross join if it has few leaves, and else by taking the cheapest next join each time.
public final class ReorderJoins {
  private static final int MAX_EXHAUSTIVE_LEAVES = 10;

  private final Estimator estimator;
  private final Target target;

  /// A set of leaves, joined.
  private record Tree(long leaves, Relation relation, double rows, double cost) {}

  public ReorderJoins(Estimator estimator, Target target) {
    this.estimator = estimator;
    this.target = target;
  }

  public Relation reorder(Relation relation) {
    if (!(relation instanceof Join join) || !JoinGraph.canReorder(join)) {
      return Relations.rewriteInputs(relation, this::reorder);
    }
    JoinGraph graph = new JoinGraph(join, this::reorder, estimator);
    List<Tree> leaves = new ArrayList<>();
    for (Relation leaf : graph.leaves()) {
      leaves.add(new Tree(1L << leaves.size(), leaf, estimator.rows(leaf), 0));
    }
    Tree best = leaves.size() <= MAX_EXHAUSTIVE_LEAVES ? exhaustive(graph, leaves) : null;
    return (best == null ? greedy(graph, leaves) : best).relation();
  }

  /// Null if the leaves cannot all be joined without a cross join.
  private @Nullable Tree exhaustive(JoinGraph graph, List<Tree> leaves) {
    @Nullable Tree[] best = new Tree[1 << leaves.size()];
    int oneRowLeaves = 0;
    for (Tree leaf : leaves) {
      best[(int) leaf.leaves()] = leaf;
      oneRowLeaves |= Relations.hasOneRow(leaf.relation()) ? (int) leaf.leaves() : 0;
    }
    for (int set = 1; set < best.length; set++) {
      for (int part = (set - 1) & set; part > 0; part = (part - 1) & set) {
        Tree left = best[part];
        Tree right = best[set - part];
        if (left == null || right == null) {
          continue;
        }
        JoinGraph.Link link = graph.link(left.leaves(), right.leaves());
        boolean needless = link == JoinGraph.Link.CROSS && (right.leaves() & ~oneRowLeaves) != 0;
        if (link != JoinGraph.Link.NONE && !needless) {
          best[set] = cheaper(graph, best[set], left, right, link);
        }
      }
    }
    return best[best.length - 1];
  }

  /// A set of leaves has the same rows in any order, so it is estimated once.
  private Tree cheaper(
      JoinGraph graph, @Nullable Tree rival, Tree left, Tree right, JoinGraph.Link link) {
    if (rival == null) {
      return join(graph, left, right, link);
    }
    double cost = cost(graph, left, right, link, rival.rows());
    return cost < rival.cost()
        ? new Tree(rival.leaves(), relation(graph, left, right), rival.rows(), cost)
        : rival;
  }

  private Tree greedy(JoinGraph graph, List<Tree> leaves) {
    List<Tree> forest = new ArrayList<>(leaves);
    Map<List<Long>, Tree> tried = new HashMap<>();
    while (forest.size() > 1) {
      Tree best = null;
      JoinGraph.Link bestLink = JoinGraph.Link.CROSS;
      for (Tree left : forest) {
        for (Tree right : forest) {
          JoinGraph.Link link =
              left.leaves() == right.leaves()
                  ? JoinGraph.Link.NONE
                  : graph.link(left.leaves(), right.leaves());
          if (link.compareTo(bestLink) >= 0) {
            Tree joined =
                tried.computeIfAbsent(
                    List.of(left.leaves(), right.leaves()), _ -> join(graph, left, right, link));
            if (best == null || link != bestLink || joined.rows() < best.rows()) {
              best = joined;
              bestLink = link;
            }
          }
        }
      }
      long joined = requireNonNull(best).leaves();
      forest.removeIf(tree -> (tree.leaves() & joined) != 0);
      forest.addFirst(best);
    }
    return forest.getFirst();
  }

  private Tree join(JoinGraph graph, Tree left, Tree right, JoinGraph.Link link) {
    Relation relation = relation(graph, left, right);
    double rows = estimator.rows(relation);
    return new Tree(
        left.leaves() | right.leaves(), relation, rows, cost(graph, left, right, link, rows));
  }

  private double cost(JoinGraph graph, Tree left, Tree right, JoinGraph.Link link, double rows) {
    JoinKind kind = graph.kindWith(right.leaves());
    JoinCost own =
        new JoinCost(kind, link == JoinGraph.Link.KEY, left.rows(), right.rows(), rows, target);
    return left.cost() + right.cost() + own.least();
  }

  private static Relation relation(JoinGraph graph, Tree left, Tree right) {
    return graph.join(left.leaves(), left.relation(), right.leaves(), right.relation());
  }
}
