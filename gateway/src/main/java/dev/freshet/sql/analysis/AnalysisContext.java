package dev.freshet.sql.analysis;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.table.DatasetName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a statement's meaning depends on besides its text.
///
/// @param namedParameters by name in lower case
/// @param positionalParameters for the `?`s of the whole script, in order
public record AnalysisContext(
    CatalogView catalog,
    String project,
    @Nullable DatasetName defaultDataset,
    Map<String, Literal> namedParameters,
    List<Literal> positionalParameters,
    Environment environment,
    Locals locals) {
  /// For text that no script gives names to.
  public AnalysisContext(
      CatalogView catalog,
      String project,
      @Nullable DatasetName defaultDataset,
      Map<String, Literal> namedParameters,
      List<Literal> positionalParameters,
      Environment environment) {
    this(
        catalog,
        project,
        defaultDataset,
        namedParameters,
        positionalParameters,
        environment,
        Locals.NONE);
  }
}
