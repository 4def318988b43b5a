package dev.freshet.sql.syntax;

import dev.freshet.storage.memory.HeapLimits;
import java.util.Arrays;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.dfa.DFA;

/// The generated parser, stopping at the first error, with bounds on its depth, its tree and on the
/// prediction cache that all parsers share.
final class BoundedParser extends GoogleSqlParser {
  /// Ordinary SQL settles at a few thousand states. Long lookahead adds more with each new text.
  private static final int MAX_CACHED_STATES = 20_000;

  private static volatile Predictions shared = new Predictions();

  private final Predictions predictions = shared;
  private int depth;
  private int rules;

  BoundedParser(TokenStream tokens, PredictionMode mode) {
    super(tokens);
    setInterpreter(new ParserATNSimulator(this, _ATN, predictions.decisions, predictions.contexts));
    getInterpreter().setPredictionMode(mode);
    setErrorHandler(new BailErrorStrategy());
    removeErrorListeners();
  }

  <T> T parse(Function<GoogleSqlParser, T> rule) {
    try {
      return rule.apply(this);
    } finally {
      if (predictions.states() > MAX_CACHED_STATES) {
        shared = new Predictions();
      }
    }
  }

  @Override
  public void enterRule(ParserRuleContext context, int state, int rule) {
    if (++depth > Nesting.MAX_LEVELS) {
      Nesting.check(depth, Nesting.MAX_LEVELS, Trees.position(getCurrentToken()));
    }
    HeapLimits.checkParts("the SQL text", ++rules);
    super.enterRule(context, state, rule);
  }

  @Override
  public void exitRule() {
    depth--;
    super.exitRule();
  }

  private static final class Predictions {
    final DFA[] decisions = new DFA[_ATN.getNumberOfDecisions()];
    final PredictionContextCache contexts = new PredictionContextCache();

    Predictions() {
      Arrays.setAll(decisions, decision -> new DFA(_ATN.getDecisionState(decision), decision));
    }

    int states() {
      return Arrays.stream(decisions).mapToInt(decision -> decision.states.size()).sum();
    }
  }
}
