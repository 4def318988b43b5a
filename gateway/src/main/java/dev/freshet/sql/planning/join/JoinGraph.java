package dev.freshet.sql.planning.join;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.condition.Equality;
import dev.freshet.sql.planning.estimate.Estimator;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// A tree of inner, semi and anti joins, taken apart so that it can be put together in any order.
///
/// A set of leaves is a `long`, with a bit for each.
final class JoinGraph {
  private static final int MAX_LEAVES = Long.SIZE - 1;

  private final Estimator estimator;
  private final List<Relation> leaves = new ArrayList<>();
  private final Map<Column, Integer> leafOf = new HashMap<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final List<EqualColumns> classes = new ArrayList<>();
  private final Map<Long, Sieve> sieves = new HashMap<>();
  private long sieveLeaves;

  /// A conjunct, the leaves that must be joined before it is evaluated, and those that each side of
  /// it names if it is an equality.
  private record Condition(Expr conjunct, long needs, long leftSide, long rightSide) {
    boolean isDueAt(long a, long b) {
      return covers(a | b, needs) && !covers(a, needs) && !covers(b, needs);
    }

    boolean isKeyFor(long a, long b) {
      return leftSide != 0
          && rightSide != 0
          && ((covers(a, leftSide) && covers(b, rightSide))
              || (covers(b, leftSide) && covers(a, rightSide)));
    }
  }

  /// Columns that are all equal, so that any two may be a key.
  private record EqualColumns(List<Column> columns, long leaves) {}

  /// The right side of a semi or anti join. It is joined whole, to rows that have what it `needs`.
  private record Sieve(JoinKind kind, Expr condition, long needs, boolean keyed) {}

  /// How two sets of leaves meet.
  enum Link {
    /// They cannot be joined, with the first on the left.
    NONE,
    CROSS,
    CONDITION,
    KEY
  }

  /// Takes `root` apart, and passes each leaf through `prepare`.
  JoinGraph(Join root, UnaryOperator<Relation> prepare, Estimator estimator) {
    this.estimator = estimator;
    add(root, MAX_LEAVES, prepare);
  }

  static boolean canReorder(Join join) {
    JoinKind kind = join.kind();
    return (kind == JoinKind.INNER || kind == JoinKind.SEMI || kind == JoinKind.ANTI)
        && !Traits.isVolatile(join.condition());
  }

  List<Relation> leaves() {
    return leaves;
  }

  Link link(long left, long right) {
    if (isSieve(left)) {
      return Link.NONE;
    }
    if (isSieve(right)) {
      Sieve sieve = sieve(right);
      return !covers(left, sieve.needs()) ? Link.NONE : sieve.keyed() ? Link.KEY : Link.CONDITION;
    }
    for (EqualColumns equal : classes) {
      if ((equal.leaves() & left) != 0 && (equal.leaves() & right) != 0) {
        return Link.KEY;
      }
    }
    Link link = Link.CROSS;
    for (Condition condition : conditions) {
      if (condition.isDueAt(left, right)) {
        if (condition.isKeyFor(left, right)) {
          return Link.KEY;
        }
        link = Link.CONDITION;
      }
    }
    return link;
  }

  JoinKind kindWith(long right) {
    return isSieve(right) ? sieve(right).kind() : JoinKind.INNER;
  }

  /// Joins the relations of two sets of leaves, with every condition that is then due.
  Relation join(long left, Relation leftRows, long right, Relation rightRows) {
    List<Expr> due = new ArrayList<>();
    for (EqualColumns equal : classes) {
      due.addAll(equalities(equal, left, right));
    }
    for (Condition condition : conditions) {
      if (condition.isDueAt(left, right)) {
        due.add(condition.conjunct());
      }
    }
    if (isSieve(right)) {
      Sieve sieve = sieve(right);
      return Relations.filter(new Join(sieve.kind(), leftRows, rightRows, sieve.condition()), due);
    }
    return new Join(JoinKind.INNER, leftRows, rightRows, Expressions.and(due));
  }

  private List<Expr> equalities(EqualColumns equal, long left, long right) {
    if ((equal.leaves() & left) == 0 || (equal.leaves() & right) == 0) {
      return List.of();
    }
    List<Column> lefts = unequalYet(equal, left);
    List<Column> rights = unequalYet(equal, right);
    return Lists.union(
        Lists.map(lefts, it -> Expressions.test(Operators.EQUAL, it, rights.getFirst())),
        Lists.map(rights, it -> Expressions.test(Operators.EQUAL, lefts.getFirst(), it)));
  }

  /// A class's columns in a set of leaves. Once two of its leaves are joined these are equal, and
  /// one stands for all: the largest leaf's, so that the parts of a foreign key stay together.
  private List<Column> unequalYet(EqualColumns equal, long set) {
    List<Column> members = Lists.filter(equal.columns(), it -> covers(set, leavesOf(it)));
    if (Long.bitCount(equal.leaves() & set) == 1) {
      return members;
    }
    return List.of(
        Collections.max(
            members,
            Comparator.comparingDouble(
                it -> estimator.rows(leaves.get(requireNonNull(leafOf.get(it)))))));
  }

  private long add(Relation relation, int room, UnaryOperator<Relation> prepare) {
    if (room < 2 || !(relation instanceof Join join) || !canReorder(join)) {
      return addLeaf(prepare.apply(relation));
    }
    long left = add(join.left(), room - 1, prepare);
    if (join.kind() == JoinKind.INNER) {
      long both = left | add(join.right(), room - Long.bitCount(left), prepare);
      Expressions.conjuncts(join.condition()).forEach(conjunct -> addConjunct(conjunct, both));
      return both;
    }
    long right = addLeaf(prepare.apply(join.right()));
    Expr condition = join.condition();
    long needs = Traits.mayFail(condition) ? left : leavesOf(condition) & left;
    BitSet leftIds = Relations.columnIds(join.left());
    BitSet rightIds = Relations.columnIds(join.right());
    boolean keyed =
        Expressions.conjuncts(condition).stream()
            .anyMatch(it -> Equality.between(it, leftIds, rightIds).isPresent());
    sieves.put(right, new Sieve(join.kind(), condition, needs, keyed));
    sieveLeaves |= right;
    return left | right;
  }

  private long addLeaf(Relation leaf) {
    Relations.columns(leaf).forEach(column -> leafOf.put(column, leaves.size()));
    leaves.add(leaf);
    return 1L << (leaves.size() - 1);
  }

  /// Adds a conjunct of the join of the leaves `written`.
  private void addConjunct(Expr conjunct, long written) {
    long named = leavesOf(conjunct);
    Equality equality = Long.bitCount(named) < 2 ? null : Equality.of(conjunct).orElse(null);
    if (equality == null) {
      boolean free = Long.bitCount(named) >= 2 && !Traits.mayFail(conjunct);
      conditions.add(new Condition(conjunct, free ? named : written, 0, 0));
    } else if (equality instanceof Equality(Column a, Column b, boolean nullSafe)
        && !nullSafe
        && a.type() instanceof ScalarType) {
      equate(a, b);
    } else {
      long needs = Traits.mayFail(conjunct) ? named | shields(written) : named;
      conditions.add(
          new Condition(conjunct, needs, leavesOf(equality.left()), leavesOf(equality.right())));
    }
  }

  /// The leaves that the conditions so far need, among those of one join as it was written.
  private long shields(long written) {
    long shields = sieveLeaves;
    for (Condition condition : conditions) {
      shields |= condition.needs();
    }
    for (EqualColumns equal : classes) {
      shields |= equal.leaves();
    }
    return shields & written;
  }

  private void equate(Column a, Column b) {
    List<Column> members = List.of(a, b);
    Predicate<EqualColumns> touched = it -> it.columns().contains(a) || it.columns().contains(b);
    for (EqualColumns equal : Lists.filter(classes, touched)) {
      members = Lists.union(equal.columns(), members);
    }
    classes.removeIf(touched);
    classes.add(
        new EqualColumns(
            members, members.stream().mapToLong(this::leavesOf).reduce(0, (x, y) -> x | y)));
  }

  private long leavesOf(Expr expression) {
    long set = 0;
    for (Column column : Expressions.columns(expression)) {
      set |= 1L << requireNonNull(leafOf.get(column));
    }
    return set;
  }

  private boolean isSieve(long set) {
    return (set & sieveLeaves) != 0 && Long.bitCount(set) == 1;
  }

  private Sieve sieve(long leaf) {
    return requireNonNull(sieves.get(leaf));
  }

  private static boolean covers(long set, long subset) {
    return (subset & ~set) == 0;
  }
}
