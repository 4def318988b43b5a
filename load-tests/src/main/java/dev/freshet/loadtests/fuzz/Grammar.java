package dev.freshet.loadtests.fuzz;

import java.util.List;

/// The parts that make one query. They call each other through it, as SQL's rules do.
final class Grammar {
  private final Expressions expressions;
  private final Aggregates aggregates;
  private final Windows windows;
  private final Sources sources;
  private final Selects selects;
  private final Queries queries;

  Grammar(long seed, List<Relation> tables) {
    Dice dice = new Dice(seed);
    expressions = new Expressions(dice, new Subqueries(dice, this));
    aggregates = new Aggregates(dice, expressions);
    windows = new Windows(dice, expressions);
    sources = new Sources(dice, this, tables);
    selects = new Selects(dice, this);
    queries = new Queries(dice, this);
  }

  Expressions expressions() {
    return expressions;
  }

  Aggregates aggregates() {
    return aggregates;
  }

  Windows windows() {
    return windows;
  }

  Sources sources() {
    return sources;
  }

  Selects selects() {
    return selects;
  }

  Queries queries() {
    return queries;
  }
}
