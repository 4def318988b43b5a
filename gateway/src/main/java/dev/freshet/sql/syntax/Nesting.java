package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.ArithmeticContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinItemContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JoinsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.OperandContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PredicateContext;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import org.antlr.v4.runtime.ParserRuleContext;

/// The bounds on how deep a statement goes, which keep every later pass within a thread's stack.
final class Nesting {
  static final int MAX_PARENTHESES = 100;

  /// Grammar rules in progress, with each link of a chain of operators or joins counted as one.
  static final int MAX_LEVELS = 1100;

  /// A link costs later passes more stack than a rule costs the parser.
  static final int LEVELS_PER_LINK = 2;

  private Nesting() {}

  static void check(int depth, int limit, Position position) {
    if (depth > limit) {
      throw FreshetException.resourcesExceeded("the query is nested too deeply").at(position);
    }
  }

  /// Checks a chain of `links` operators or joins, which becomes a tree that deep.
  static void checkChain(ParserRuleContext chain, int links) {
    if (links > 0) {
      int levels = 0;
      for (ParserRuleContext rule = chain; rule != null; rule = rule.getParent()) {
        levels += 1 + (links(rule) * LEVELS_PER_LINK);
      }
      check(levels, MAX_LEVELS, Trees.position(chain));
    }
  }

  private static int links(ParserRuleContext rule) {
    return switch (rule) {
      case ArithmeticContext _ -> rule.getChildCount() / 2;
      case OperandContext _, PredicateContext _, JoinsContext _, JoinItemContext _ ->
          rule.getChildCount() - 1;
      default -> 0;
    };
  }
}
