package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.sql.syntax.GoogleSqlParser.LabeledContext;
import dev.freshet.storage.error.FreshetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/// Words a parser's failure as BigQuery does.
final class SyntaxErrors {
  private static final int MAX_QUOTED_CHARACTERS = 60;

  private SyntaxErrors() {}

  static FreshetException explain(List<Token> tokens, RecognitionException failure) {
    Token found = isTakenForLabel(failure) ? label(failure) : failure.getOffendingToken();
    return UnbuiltSyntax.featureAt(tokens, found.getTokenIndex())
        .map(feature -> notImplemented(feature).at(Trees.position(found)))
        .orElseGet(() -> Trees.syntaxError(describe(tokens, found, failure), found));
  }

  /// Any word can begin a label, but with no colon after it the word is the mistake.
  private static boolean isTakenForLabel(RecognitionException failure) {
    return failure.getCtx() instanceof LabeledContext labeled && labeled.getChildCount() == 1;
  }

  private static Token label(RecognitionException failure) {
    return ((LabeledContext) failure.getCtx()).getStart();
  }

  private static String describe(List<Token> tokens, Token found, RecognitionException failure) {
    int index = found.getTokenIndex();
    int previous = index == 0 ? GoogleSqlLexer.SEMICOLON : tokens.get(index - 1).getType();
    if (found.getType() == GoogleSqlLexer.ILLEGAL) {
      return switch (found.getText()) {
        case "'", "\"" -> "Unclosed string literal";
        case "`" -> "Unclosed identifier literal";
        default -> "Illegal input character " + quote(found);
      };
    }
    if (found.getType() == GoogleSqlLexer.UNCLOSED_COMMENT) {
      return "Unclosed comment";
    }
    if (found.getType() == GoogleSqlLexer.NUMBERED_WORD) {
      return "Missing whitespace between literal and alias";
    }
    if (previous == GoogleSqlLexer.SELECT && found.getType() == GoogleSqlLexer.FROM) {
      return "SELECT list must not be empty";
    }
    if (previous == GoogleSqlLexer.SEMICOLON || isTakenForLabel(failure)) {
      return "Unexpected " + name(found);
    }
    return expected(failure.getExpectedTokens())
        .map(wanted -> "Expected " + wanted + " but got " + name(found))
        .orElseGet(() -> "Unexpected " + name(found));
  }

  /// Empty when there are too many choices to help.
  private static Optional<String> expected(IntervalSet types) {
    if (types.contains(Token.EOF)) {
      return Optional.of("end of input");
    }
    if (types.size() > 3) {
      return Optional.empty();
    }
    List<String> names = new ArrayList<>();
    for (int type : types.toList()) {
      String literal = GoogleSqlLexer.VOCABULARY.getLiteralName(type);
      if (literal == null) {
        return Optional.empty();
      }
      String text = literal.substring(1, literal.length() - 1);
      names.add(Character.isLetter(text.charAt(0)) ? "keyword " + text : '"' + text + '"');
    }
    return Optional.of(String.join(" or ", names));
  }

  private static String name(Token token) {
    return switch (token.getType()) {
      case Token.EOF -> "end of script";
      case GoogleSqlLexer.IDENTIFIER -> "identifier " + quote(token);
      case GoogleSqlLexer.QUOTED_IDENTIFIER -> "identifier " + shorten(token);
      case GoogleSqlLexer.INTEGER -> "integer literal " + quote(token);
      case GoogleSqlLexer.FLOAT -> "floating point literal " + quote(token);
      case GoogleSqlLexer.STRING -> "string literal " + shorten(token);
      case GoogleSqlLexer.BYTES -> "bytes literal " + shorten(token);
      case GoogleSqlLexer.POSITIONAL_PARAMETER -> "\"?\"";
      default ->
          Character.isLetter(token.getText().charAt(0))
              ? "keyword " + token.getText().toUpperCase(Locale.ROOT)
              : quote(token);
    };
  }

  private static String quote(Token token) {
    return '"' + shorten(token) + '"';
  }

  private static String shorten(Token token) {
    String text = token.getText();
    return text.length() <= MAX_QUOTED_CHARACTERS
        ? text
        : text.substring(0, MAX_QUOTED_CHARACTERS) + "...";
  }
}
