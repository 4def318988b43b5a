package dev.freshet.sql.analysis;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.syntax.SqlParser;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Scalar functions as SQL reaches them: the reference's examples, and tables of edge cases.
class ScalarSqlTest {
  private static final Environment ENVIRONMENT = Environment.of(ZoneOffset.UTC, Instant.EPOCH);

  static Stream<Arguments> examples() {
    return ScalarFunctions.chapters().stream()
        .flatMap(chapter -> chapter.entries().stream())
        .map(entry -> Arguments.of(entry.example(), entry.result()));
  }

  @ParameterizedTest
  @MethodSource("examples")
  @CsvFileSource(resources = "scalar-values.txt", delimiterString = "==>", quoteCharacter = '`')
  void gives(String expression, String expected) {
    assertThat(evaluate(expression).value()).as(expression).isEqualTo(evaluate(expected).value());
  }

  @ParameterizedTest
  @CsvFileSource(resources = "scalar-errors.txt", delimiterString = "==>", quoteCharacter = '`')
  void fails(String expression, String message) {
    assertThatThrownBy(() -> evaluate(expression), "%s", expression)
        .isInstanceOf(FreshetException.class)
        .hasMessageContaining(message);
  }

  private static Literal evaluate(String expression) {
    AnalysisContext context =
        new AnalysisContext(new NoTables(), "p", null, Map.of(), List.of(), ENVIRONMENT);
    BoundStatement.Select select =
        (BoundStatement.Select)
            Analyzer.analyze(SqlParser.parseScript("SELECT " + expression).getFirst(), context);
    Expr value = select.query().outputs().getFirst();
    for (Relation at = select.query().root(); at instanceof Project project; at = project.input()) {
      Map<Column, Expr> assigned =
          project.assignments().stream().collect(toMap(Assignment::column, Assignment::value));
      value = Expressions.substitute(value, assigned);
    }
    return Evaluator.constant(value, ENVIRONMENT);
  }

  private static final class NoTables implements PlainCatalog {
    @Override
    public boolean exists(DatasetName dataset) {
      return false;
    }

    @Override
    public Optional<Entity> find(TableName name) {
      return Optional.empty();
    }
  }
}
