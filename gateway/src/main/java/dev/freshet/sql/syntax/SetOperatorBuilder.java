package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.SetOperatorContext;
import dev.freshet.sql.syntax.SqlQuery.ByName;
import dev.freshet.sql.syntax.SqlQuery.Combination;
import dev.freshet.sql.syntax.SqlQuery.NameMode;
import dev.freshet.sql.syntax.SqlQuery.SetOperator;
import java.util.List;
import java.util.Locale;

/// Builds set operators from the parse tree.
final class SetOperatorBuilder {
  private SetOperatorBuilder() {}

  /// The operator of a chain, in which all must be the same.
  static Combination common(List<SetOperatorContext> chain) {
    Combination first = combination(chain.getFirst());
    for (SetOperatorContext other : chain) {
      if (!combination(other).toString().equalsIgnoreCase(first.toString())) {
        throw Trees.syntaxError(
            "Different set operations cannot be used in the same query without using parentheses"
                + " for grouping",
            other.getStart());
      }
    }
    if (first.operator() != SetOperator.UNION) {
      Nesting.check(chain.size() + 1, Nesting.MAX_PARENTHESES, Trees.position(chain.getFirst()));
    }
    return first;
  }

  private static Combination combination(SetOperatorContext rule) {
    SetOperator operator = SetOperator.valueOf(rule.kind.getText().toUpperCase(Locale.ROOT));
    boolean byName = rule.NAME() != null || rule.CORRESPONDING() != null;
    if (rule.outerMode != null && !byName) {
      throw Trees.syntaxError(
          rule.outerMode.getText()
              + " in set operations cannot be used without BY NAME or CORRESPONDING",
          rule.outerMode);
    }
    if (rule.outerMode != null && rule.STRICT() != null) {
      throw Trees.syntaxError(
          "STRICT cannot be used with " + rule.outerMode.getText(), rule.outerMode);
    }
    return new Combination(
        operator,
        rule.DISTINCT() != null,
        byName ? new ByName(mode(rule), Trees.identifiers(rule.columnNames())) : null);
  }

  private static NameMode mode(SetOperatorContext rule) {
    if (rule.outerMode == null) {
      return rule.NAME() != null || rule.STRICT() != null ? NameMode.STRICT : NameMode.INNER;
    }
    return switch (rule.outerMode.getType()) {
      case GoogleSqlLexer.INNER -> NameMode.INNER;
      case GoogleSqlLexer.LEFT -> NameMode.LEFT;
      default -> NameMode.FULL;
    };
  }
}
