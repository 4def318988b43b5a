package dev.freshet.sql.syntax;

import static dev.freshet.sql.syntax.ExpressionBuilder.expression;
import static dev.freshet.sql.syntax.ExpressionBuilder.expressions;
import static dev.freshet.sql.syntax.ExpressionBuilder.optional;
import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.sql.syntax.GoogleSqlParser.ArrayContext;
import dev.freshet.sql.syntax.GoogleSqlParser.BytesLiteralContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CaseContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CastContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CastFormatContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExtractContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IdentifierContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IntervalContext;
import dev.freshet.sql.syntax.GoogleSqlParser.KeywordCallContext;
import dev.freshet.sql.syntax.GoogleSqlParser.NameOrTypedLiteralContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ParameterContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ParenthesizedContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PrimaryContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SimpleLiteralContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StringLiteralContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StructArgumentContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StructContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SubqueryContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SuffixContext;
import dev.freshet.sql.syntax.GoogleSqlParser.SystemVariableContext;
import dev.freshet.sql.syntax.GoogleSqlParser.VariablesContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WhenContext;
import dev.freshet.sql.syntax.SqlExpression.ArrayConstructor;
import dev.freshet.sql.syntax.SqlExpression.ArraySubquery;
import dev.freshet.sql.syntax.SqlExpression.BoolLiteral;
import dev.freshet.sql.syntax.SqlExpression.BytesLiteral;
import dev.freshet.sql.syntax.SqlExpression.CaseExpression;
import dev.freshet.sql.syntax.SqlExpression.CastExpression;
import dev.freshet.sql.syntax.SqlExpression.Dot;
import dev.freshet.sql.syntax.SqlExpression.ExistsSubquery;
import dev.freshet.sql.syntax.SqlExpression.Extract;
import dev.freshet.sql.syntax.SqlExpression.FloatLiteral;
import dev.freshet.sql.syntax.SqlExpression.FunctionCall;
import dev.freshet.sql.syntax.SqlExpression.IntegerLiteral;
import dev.freshet.sql.syntax.SqlExpression.IntervalExpression;
import dev.freshet.sql.syntax.SqlExpression.Name;
import dev.freshet.sql.syntax.SqlExpression.NamedParameter;
import dev.freshet.sql.syntax.SqlExpression.NullLiteral;
import dev.freshet.sql.syntax.SqlExpression.PositionalParameter;
import dev.freshet.sql.syntax.SqlExpression.ScalarSubquery;
import dev.freshet.sql.syntax.SqlExpression.StringLiteral;
import dev.freshet.sql.syntax.SqlExpression.StructConstructor;
import dev.freshet.sql.syntax.SqlExpression.Subscript;
import dev.freshet.sql.syntax.SqlExpression.TypedLiteral;
import dev.freshet.sql.syntax.SqlExpression.WhenClause;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.sql.syntax.SqlType.NamedType;
import dev.freshet.storage.error.Position;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/// Builds what operators apply to: literals, names, constructors and subqueries.
final class PrimaryBuilder {
  private static final Set<String> LITERAL_TYPES =
      Set.of(
          "DATE",
          "TIME",
          "DATETIME",
          "TIMESTAMP",
          "NUMERIC",
          "DECIMAL",
          "BIGNUMERIC",
          "BIGDECIMAL",
          "JSON");

  private PrimaryBuilder() {}

  static SqlExpression primary(PrimaryContext primary) {
    Position position = Trees.position(primary);
    return switch (primary) {
      case SimpleLiteralContext literal -> simpleLiteral(position, literal.value, "");
      case NameOrTypedLiteralContext name -> nameOrTypedLiteral(name);
      case StringLiteralContext string ->
          new StringLiteral(position, new String(concatenate(string.STRING()), UTF_8));
      case BytesLiteralContext bytes -> new BytesLiteral(position, concatenate(bytes.BYTES()));
      case ParameterContext _ -> parameter(position, primary.getStart());
      case SystemVariableContext _ ->
          new SqlExpression.SystemVariable(position, Trees.systemVariable(primary.getStart()));
      case KeywordCallContext call ->
          CallBuilder.call(position, List.of(call.name.getText()), null, call.arguments());
      case CaseContext choice ->
          new CaseExpression(
              position,
              optional(choice.subject),
              Trees.map(choice.when(), PrimaryBuilder::when),
              optional(choice.otherwise));
      case CastContext cast -> cast(position, cast);
      case ExtractContext extract ->
          new Extract(
              position,
              expression(extract.expression(0)),
              expression(extract.expression(1)),
              optional(extract.expression(2)));
      case IntervalContext interval ->
          new IntervalExpression(
              position,
              expression(interval.expression()),
              Trees.identifier(interval.identifier(0)),
              interval.TO() == null ? null : Trees.identifier(interval.identifier(1)));
      case ArrayContext array ->
          new ArrayConstructor(
              position,
              array.type() == null ? null : TypeBuilder.type(array.type()),
              expressions(array.expressions()));
      case StructContext struct ->
          new StructConstructor(
              position,
              struct.structType() == null ? null : TypeBuilder.struct(struct.structType()),
              Trees.map(struct.structArgument(), PrimaryBuilder::structArgument),
              false);
      case VariablesContext with -> with(position, with);
      case SubqueryContext subquery -> subquery(position, subquery);
      case ParenthesizedContext list -> parenthesized(position, expressions(list.expressions()));
      default -> throw new AssertionError(primary.getClass());
    };
  }

  static SqlExpression suffix(SqlExpression base, SuffixContext suffix) {
    if (suffix.expression() != null) {
      return new Subscript(base.position(), base, expression(suffix.expression()));
    }
    if (suffix.arguments() == null) {
      return new Dot(base.position(), base, Trees.identifier(suffix.word(0)));
    }
    FunctionCall call = CallBuilder.call(base, suffix);
    return suffix.window() == null
        ? call
        : new SqlExpression.Over(call.position(), call, WindowBuilder.window(suffix.window()));
  }

  private static SqlExpression with(Position position, VariablesContext with) {
    List<SqlQuery.Replacement> variables = new ArrayList<>();
    for (IdentifierContext name : with.identifier()) {
      variables.add(
          new SqlQuery.Replacement(
              expression(with.expression(variables.size())), Trees.identifier(name)));
    }
    return new SqlExpression.WithExpression(
        position, variables, expression(with.expression().getLast()));
  }

  static SqlExpression negative(Token minus, Token number) {
    return simpleLiteral(Trees.position(minus), number, "-");
  }

  static long integer(Token number, String sign) {
    String text = number.getText();
    try {
      return text.regionMatches(true, 0, "0x", 0, 2)
          ? Long.parseLong(sign + text.substring(2), 16)
          : Long.parseLong(sign + text);
    } catch (NumberFormatException _) {
      throw invalidQuery("Invalid integer literal: " + sign + text).at(Trees.position(number));
    }
  }

  private static SqlExpression simpleLiteral(Position position, Token token, String sign) {
    return switch (token.getType()) {
      case GoogleSqlLexer.INTEGER -> new IntegerLiteral(position, integer(token, sign));
      case GoogleSqlLexer.FLOAT -> new FloatLiteral(position, sign + token.getText());
      case GoogleSqlLexer.NULL -> new NullLiteral(position);
      default -> new BoolLiteral(position, token.getType() == GoogleSqlLexer.TRUE);
    };
  }

  private static SqlExpression nameOrTypedLiteral(NameOrTypedLiteralContext rule) {
    Position position = Trees.position(rule);
    if (rule.STRING() == null) {
      return new Name(position, Trees.name(rule.getStart()));
    }
    String type = rule.getStart().getText().toUpperCase(Locale.ROOT);
    Token text = rule.getStop();
    if (!LITERAL_TYPES.contains(type)) {
      throw Trees.syntaxError("Unexpected string literal " + text.getText(), text);
    }
    return new TypedLiteral(
        position, new NamedType(position, type, List.of()), Escapes.text(text.getText(), text));
  }

  /// Literals side by side are one value, unless they touch: `'it''s'` is another dialect's escape.
  private static byte[] concatenate(List<TerminalNode> parts) {
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    int previousEnd = -1;
    for (TerminalNode part : parts) {
      Token token = part.getSymbol();
      if (token.getStartIndex() == previousEnd) {
        throw Trees.syntaxError(
            "concatenated string literals must be separated by whitespace or comments", token);
      }
      value.writeBytes(Escapes.bytes(token.getText(), token));
      previousEnd = token.getStopIndex() + 1;
    }
    return value.toByteArray();
  }

  private static SqlExpression parameter(Position position, Token token) {
    if (token.getType() == GoogleSqlLexer.POSITIONAL_PARAMETER) {
      return new PositionalParameter(position, Integer.parseInt(token.getText()));
    }
    String name = token.getText().substring(1);
    return new NamedParameter(position, name.startsWith("`") ? Escapes.text(name, token) : name);
  }

  private static SqlExpression cast(Position position, CastContext cast) {
    CastFormatContext format = cast.castFormat();
    return new CastExpression(
        position,
        expression(cast.expression()),
        TypeBuilder.type(cast.type()),
        cast.SAFE_CAST() != null,
        format == null ? null : expression(format.expression(0)),
        format == null ? null : optional(format.expression(1)));
  }

  private static WhenClause when(WhenContext when) {
    return new WhenClause(expression(when.expression(0)), expression(when.expression(1)));
  }

  private static Aliased structArgument(StructArgumentContext argument) {
    IdentifierContext alias = argument.identifier();
    return new Aliased(
        expression(argument.expression()), alias == null ? null : Trees.identifier(alias));
  }

  private static SqlExpression subquery(Position position, SubqueryContext subquery) {
    SqlQuery query = QueryBuilder.query(subquery.query());
    return switch (subquery.getStart().getType()) {
      case GoogleSqlLexer.ARRAY -> new ArraySubquery(position, query);
      case GoogleSqlLexer.EXISTS -> new ExistsSubquery(position, query);
      default -> new ScalarSubquery(position, query);
    };
  }

  private static SqlExpression parenthesized(Position position, List<SqlExpression> items) {
    return items.size() == 1
        ? items.getFirst()
        : new StructConstructor(
            position, null, Trees.map(items, item -> new Aliased(item, null)), true);
  }
}
