package dev.freshet.sql.syntax;

import dev.freshet.storage.memory.HeapLimits;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/// The generated lexer, with three things counted: tokens; `?` parameters, whose text becomes their
/// index; and open brackets, which the parser's lookahead would otherwise follow to any depth.
final class NumberingLexer extends GoogleSqlLexer {
  private int parameters;
  private int openBrackets;
  private int tokens;

  NumberingLexer(String sql) {
    super(CharStreams.fromString(sql));
  }

  @Override
  public Token emit() {
    if (getType() == POSITIONAL_PARAMETER) {
      setText(Integer.toString(parameters++));
    }
    HeapLimits.checkParts("the SQL text", ++tokens);
    Token token = super.emit();
    if (token.getType() == OPEN) {
      Nesting.check(++openBrackets, Nesting.MAX_PARENTHESES, Trees.position(token));
    } else if (token.getType() == CLOSE) {
      openBrackets--;
    }
    return token;
  }
}
