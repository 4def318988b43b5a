package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.syntax.GoogleSqlParser.ColumnNamesContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PathContext;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/// Small conversions from ANTLR's parse tree that all the builders share.
final class Trees {
  private Trees() {}

  static Position position(Token token) {
    return new Position(token.getLine(), token.getCharPositionInLine() + 1);
  }

  static Position position(ParserRuleContext rule) {
    return position(rule.getStart());
  }

  static FreshetException syntaxError(String message, Token token) {
    return invalidQuery("Syntax error: " + message).at(position(token));
  }

  static <T, R> List<R> map(List<T> rules, Function<T, R> builder) {
    List<R> built = new ArrayList<>(rules.size());
    for (T rule : rules) {
      built.add(builder.apply(rule));
    }
    return Collections.unmodifiableList(built);
  }

  /// `word` is a rule of one token.
  static Identifier identifier(ParserRuleContext word) {
    return new Identifier(position(word), name(word.getStart()));
  }

  static List<Identifier> identifiers(@Nullable ColumnNamesContext names) {
    return names == null ? List.of() : map(names.identifier(), Trees::identifier);
  }

  static String name(Token token) {
    if (token.getType() != GoogleSqlLexer.QUOTED_IDENTIFIER) {
      return token.getText();
    }
    String name = Escapes.text(token.getText(), token);
    if (name.isEmpty()) {
      throw syntaxError("Invalid empty identifier", token);
    }
    return name;
  }

  /// In lower case, and without its `@@`.
  static String systemVariable(Token token) {
    return token.getText().substring(2).toLowerCase(Locale.ROOT);
  }

  static Path path(PathContext path) {
    StringBuilder text = new StringBuilder();
    appendNames(path, text);
    return new Path(position(path), List.of(text.toString().split("\\.", -1)));
  }

  private static void appendNames(ParseTree tree, StringBuilder text) {
    if (tree instanceof TerminalNode terminal) {
      text.append(name(terminal.getSymbol()));
    }
    for (int i = 0; i < tree.getChildCount(); i++) {
      appendNames(tree.getChild(i), text);
    }
  }
}
