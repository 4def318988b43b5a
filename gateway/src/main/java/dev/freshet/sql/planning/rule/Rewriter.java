package dev.freshet.sql.planning.rule;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Applies rules to a plan, from the top down, until none applies anywhere.
public final class Rewriter {
  private final List<Rule> rules;
  private final Rule.Observer observer;
  private final Set<Relation> settled = Collections.newSetFromMap(new IdentityHashMap<>());

  public Rewriter(List<Rule> rules, Rule.Observer observer) {
    this.rules = rules;
    this.observer = observer;
  }

  public Relation rewrite(Relation relation) {
    Relation node = relation;
    while (!settled.contains(node)) {
      Relation next = applyFirstRule(node);
      if (Lists.same(next, node)) {
        next = Relations.rewriteInputs(node, this::rewrite);
      }
      if (Lists.same(next, node)) {
        settled.add(node);
      }
      node = next;
    }
    return node;
  }

  /// Tries each rule once on each node, from the bottom up: for rules that would apply forever.
  public Relation rewriteOnce(Relation relation) {
    Relation node = Relations.rewriteInputs(relation, this::rewriteOnce);
    for (Rule rule : rules) {
      node = apply(rule, node);
    }
    return node;
  }

  private Relation applyFirstRule(Relation node) {
    for (Rule rule : rules) {
      Relation next = apply(rule, node);
      if (!Lists.same(next, node)) {
        return next;
      }
    }
    return node;
  }

  private Relation apply(Rule rule, Relation node) {
    Optional<Relation> next = rule.apply(node);
    next.ifPresent(after -> observer.rewrote(rule.getClass(), node, after));
    return next.orElse(node);
  }
}
