package dev.freshet.server.script;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.Execution;
import dev.freshet.server.statement.StatementContext;
import dev.freshet.server.statement.StatementRunner;
import dev.freshet.sql.analysis.ScriptAnalyzer;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Procedural;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlType;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Computes the expressions and queries whose values a script uses itself, and assigns them.
record Evaluation(StatementRunner runner, ScriptJob job, Frame frame) {
  private static final long MAX_ROWS_BYTES = 64 << 20;

  /// A query's result.
  record Rows(StructType type, List<Batch> batches) {
    long count() {
      return batches.stream().mapToLong(Batch::size).sum();
    }
  }

  /// Converted to `type`, if there is one. In a dry run, what needs a query is NULL.
  Literal value(SqlExpression expression, @Nullable Type type) {
    StatementContext context = frame.context();
    return switch (runner.analyzer(context).value(expression, type)) {
      case ScriptAnalyzer.Known(Literal known) -> known;
      case ScriptAnalyzer.Computed(Query query) -> field(collect(runner.select(query, context)), 0);
    };
  }

  /// NULL counts as FALSE.
  boolean holds(SqlExpression condition) {
    return Objects.equals(value(condition, BOOL).value(), true);
  }

  @Nullable String text(SqlExpression expression) {
    return (String) value(expression, STRING).value();
  }

  Rows rows(Statement query) {
    return collect(runner.run(query, frame.context(), Reporting.NONE));
  }

  void declare(Procedural.Declare declare) {
    SqlType written = declare.type();
    SqlExpression initial = declare.value();
    Type type = written == null ? null : analyzer().variable("", written).type();
    Literal value =
        initial == null ? new Literal(null, requireNonNull(type)) : value(initial, type);
    for (Identifier name : declare.names()) {
      frame
          .variables()
          .declare(
              written == null
                  ? Field.of(name.text(), value.type())
                  : analyzer().variable(name.text(), written),
              value);
    }
  }

  void assign(Identifier name, SqlExpression value) {
    frame.variables().set(name, value(value, typeOf(name)));
  }

  void assignFields(List<Identifier> names, SqlExpression struct) {
    List<Type> types = Lists.map(names, this::typeOf);
    Object fields = value(struct, StructType.anonymous(types)).value();
    assignAll(
        names,
        i -> new Literal(fields instanceof List<?> values ? values.get(i) : null, types.get(i)));
  }

  /// With no row, the variables become NULL.
  void assignRow(List<Identifier> names, Rows rows) {
    if (rows.type().fields().size() != names.size()) {
      throw invalidQuery(
          "INTO has %s variables, but the query has %s columns"
              .formatted(names.size(), rows.type().fields().size()));
    }
    if (rows.count() > 1) {
      throw invalidQuery("A query with INTO must give at most one row, but gave " + rows.count());
    }
    assignAll(names, i -> field(rows, i));
  }

  /// Converts each value to its variable's type before it assigns any.
  void assignAll(List<Identifier> names, IntFunction<Literal> values) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<Literal> converted = new ArrayList<>();
    for (Identifier name : names) {
      if (!seen.add(name.text())) {
        throw invalidQuery("Variable " + name + " is assigned twice").at(name.position());
      }
      converted.add(analyzer().convert(values.apply(converted.size()), typeOf(name)));
    }
    for (int i = 0; i < names.size(); i++) {
      frame.variables().set(names.get(i), converted.get(i));
    }
  }

  Type typeOf(Identifier variable) {
    return frame.variables().get(variable).type();
  }

  ScriptAnalyzer analyzer() {
    return runner.analyzer(frame.context());
  }

  private Rows collect(Execution query) {
    List<Batch> batches = new ArrayList<>();
    var bytes = new AtomicLong();
    job.drain(
        query,
        batch -> {
          if (batch.size() > 0) {
            batches.add(batch.copy());
            if (bytes.addAndGet(batches.getLast().retainedBytes()) > MAX_ROWS_BYTES) {
              throw FreshetException.resourcesExceeded(
                  "a query whose rows a script reads gave more than 64 MiB");
            }
          }
        });
    return new Rows(
        new StructType(Lists.map(query.fields(), it -> new StructType.Field(it.name(), it.type()))),
        batches);
  }

  /// Of the first row, or NULL if there is none.
  private static Literal field(Rows rows, int column) {
    return new Literal(
        rows.batches().isEmpty() ? null : rows.batches().getFirst().column(column).get(0),
        rows.type().fields().get(column).type());
  }
}
