package dev.freshet.sql.syntax;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.function.Function;

/// The trees of short texts that were parsed lately, since programs send the same text again and
/// again with other parameters. A tree depends on its text alone, and nothing changes it.
public final class RecentTrees<T> {
  public static final RecentTrees<List<Written>> SCRIPTS =
      new RecentTrees<>(SqlParser::parseWritten);
  public static final RecentTrees<SqlType> TYPES = new RecentTrees<>(SqlParser::parseType);

  private static final int MAX_TEXT_LENGTH = 8 << 10;

  /// A tree takes up to about a hundred bytes for each character.
  private static final int MAX_TOTAL_LENGTH = 64 << 10;

  private final Function<String, T> parser;
  private final Cache<String, T> trees =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_TOTAL_LENGTH)
          .weigher((String text, T _) -> text.length())
          .build();

  private RecentTrees(Function<String, T> parser) {
    this.parser = parser;
  }

  /// What the parser gives or throws.
  public T of(String text) {
    return text.length() > MAX_TEXT_LENGTH ? parser.apply(text) : trees.get(text, parser);
  }
}
