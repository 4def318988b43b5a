package dev.freshet.sql.syntax;

import static java.util.Objects.requireNonNull;

import dev.freshet.sql.syntax.GoogleSqlParser.ScriptContext;
import dev.freshet.storage.error.FreshetException;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/// Parses GoogleSQL. A mistake is an `invalidQuery` with its line and column; valid syntax that
/// Freshet lacks is a `notImplemented` that names it. Safe to call from any thread.
public final class SqlParser {
  /// Four times what BigQuery takes.
  private static final int MAX_CHARACTERS = 4 << 20;

  private SqlParser() {}

  /// The statements of a script, of which there is at least one.
  public static List<Statement> parseScript(String sql) {
    return Trees.map(parseWritten(sql), Written::statement);
  }

  /// The same, each with its text.
  public static List<Written> parseWritten(String sql) {
    ScriptContext script = parse(sql, GoogleSqlParser::script);
    if (script.scriptStatement().isEmpty()) {
      throw Trees.syntaxError("Unexpected end of script", script.EOF().getSymbol());
    }
    return ProceduralBuilder.TOP.declaring(script.scriptStatement());
  }

  /// A lone query, such as a view's.
  public static SqlQuery parseQuery(String sql) {
    return QueryBuilder.query(parse(sql, GoogleSqlParser::standaloneQuery).query());
  }

  /// A lone expression, such as a command's partitioning.
  public static SqlExpression parseExpression(String sql) {
    return ExpressionBuilder.expression(
        parse(sql, GoogleSqlParser::standaloneExpression).expression());
  }

  /// A lone type, such as a parameter's.
  public static SqlType parseType(String sql) {
    return TypeBuilder.type(parse(sql, GoogleSqlParser::standaloneType).type());
  }

  /// Tries SLL prediction, which is fast and suffices for valid text. Full LL then places an error.
  private static <T> T parse(String sql, Function<GoogleSqlParser, T> rule) {
    if (sql.length() > MAX_CHARACTERS) {
      throw FreshetException.invalid(
          "The query is too large: it has %s characters, and the limit is %s"
              .formatted(sql.length(), MAX_CHARACTERS));
    }
    var tokens = new CommonTokenStream(new NumberingLexer(sql));
    try {
      return new BoundedParser(tokens, PredictionMode.SLL).parse(rule);
    } catch (ParseCancellationException _) {
      tokens.seek(0);
    }
    try {
      return new BoundedParser(tokens, PredictionMode.LL).parse(rule);
    } catch (ParseCancellationException failure) {
      tokens.fill();
      throw SyntaxErrors.explain(
          tokens.getTokens(), (RecognitionException) requireNonNull(failure.getCause()));
    }
  }
}
