package dev.freshet.server.script;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.util.Objects.requireNonNull;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.server.session.Session;
import dev.freshet.server.session.Sessions;
import dev.freshet.server.session.Variables;
import dev.freshet.server.statement.Effect;
import dev.freshet.server.statement.Execution;
import dev.freshet.server.statement.StatementContext;
import dev.freshet.server.statement.StatementRunner;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Procedural;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.sql.syntax.Written;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs one script's statements and follows its control flow. It blocks.
///
/// `isLast` says throughout that nothing can run after a statement, not even a handler. A method
/// that runs statements returns the jump that left them, or null if they ran to their end.
public final class Interpreter {
  /// Statements and turns of loops, so that every script ends.
  private static final int MAX_STEPS = 1_000_000;

  private final StatementRunner runner;
  private final Sessions sessions;
  private final ScriptJob job;
  private final StatementContext request;
  private final SystemVariables system;
  private int steps;

  public Interpreter(
      StatementRunner runner, Sessions sessions, ScriptJob job, StatementContext request) {
    this.runner = runner;
    this.sessions = sessions;
    this.job = job;
    this.request = request;
    this.system = new SystemVariables(request, job);
  }

  /// A failure that no handler takes rolls back the open transaction.
  ///
  /// @param placesFailures whether a failure must say which statement it was in
  public void run(List<Written> script, boolean placesFailures) {
    Session session = request.session();
    try {
      all(
          script,
          new Frame(session, system, session.variables(), request.parameters(), null, null, null),
          true);
    } catch (RuntimeException failure) {
      if (session.transaction() != null) {
        session.rollBack();
      }
      if (failure instanceof Raised raised) {
        throw placesFailures ? raised.place().locate(raised.failure()) : raised.failure();
      }
      throw failure;
    }
  }

  Procedural.@Nullable Jump all(List<Written> statements, Frame frame, boolean isLast) {
    for (int i = 0; i < statements.size(); i++) {
      Place place = frame.place(statements.get(i));
      try {
        step(place);
        Procedural.Jump jump = one(place, frame, isLast && i == statements.size() - 1);
        if (jump != null) {
          return jump;
        }
      } catch (FreshetException failure) {
        throw Raised.of(failure, place);
      }
    }
    return null;
  }

  private Procedural.@Nullable Jump one(Place place, Frame frame, boolean isLast) {
    if (!(place.statement().statement() instanceof Procedural statement)) {
      return sql(place, frame, isLast);
    }
    if (request.controls().dryRun() && !isStraight(statement)) {
      return stop(place);
    }
    var values = new Evaluation(runner, job, frame);
    switch (statement) {
      case Procedural.Declare declare -> values.declare(declare);
      case Procedural.Assign set -> values.assign(set.name(), set.value());
      case Procedural.AssignFields set -> values.assignFields(set.names(), set.value());
      case Procedural.AssignSystem set -> system.set(set.name(), values.text(set.value()));
      case Procedural.Raise raise ->
          throw raise.message() == null
              ? requireNonNull(frame.handled())
              : Raised.byUser(String.valueOf(values.value(raise.message(), STRING).value()), place);
      case Procedural.Assert assertion -> job.run(place, false, _ -> check(assertion, values));
      case Procedural.TransactionControl control ->
          job.run(place, false, _ -> control(control.step()));
      case Procedural.Call call -> new Calls(this, sessions, values, place, isLast).procedure(call);
      case Procedural.ExecuteImmediate dynamic ->
          new Calls(this, sessions, values, place, isLast).immediate(dynamic);
      case Procedural.Jump jump -> {
        return jump;
      }
      case Procedural.Block block -> {
        return block(block, frame, isLast);
      }
      case Procedural.Loop loop -> {
        return loop(loop, values, place);
      }
      case Procedural.ForEach loop -> {
        return forEach(loop, values, place);
      }
      case Procedural.Choice choice -> {
        return all(chosen(choice, values), frame, isLast);
      }
      case Procedural.Switch choice -> {
        return all(chosen(choice, values), frame, isLast);
      }
    }
    return null;
  }

  private Procedural.@Nullable Jump sql(Place place, Frame frame, boolean isLast) {
    Statement statement = place.statement().statement();
    // In a transaction, a failure must come while there is time to roll back.
    Execution execution =
        job.run(
            place,
            isLast && frame.session().transaction() == null,
            reporting -> runner.run(statement, frame.context(), reporting));
    system.ran(execution);
    boolean defines =
        execution.effect() instanceof Effect.Ddl || execution.effect() instanceof Effect.RoutineDdl;
    // What follows may need what this would have made.
    return request.controls().dryRun() && defines ? stop(place) : null;
  }

  private Procedural.@Nullable Jump block(Procedural.Block block, Frame frame, boolean isLast) {
    List<Written> handler = request.controls().dryRun() ? null : block.handler();
    int outer = frame.variables().count();
    Procedural.Jump jump;
    try {
      jump = all(block.body(), frame, isLast && handler == null);
    } catch (Raised error) {
      if (handler == null || !error.isCatchable()) {
        throw error;
      }
      frame.variables().keepFirst(outer);
      jump = all(handler, frame.handling(error), isLast);
    } finally {
      frame.variables().keepFirst(outer);
    }
    return jump != null && jump.label() != null && aimsAt(jump, block.label()) ? null : jump;
  }

  private Procedural.@Nullable Jump loop(Procedural.Loop loop, Evaluation values, Place place) {
    while (loop.whileTrue() == null || values.holds(loop.whileTrue())) {
      step(place);
      Procedural.Jump jump = all(loop.body(), values.frame(), false);
      if (jump != null && !continues(jump, loop.label())) {
        return aimsAt(jump, loop.label()) ? null : jump;
      }
      if (loop.until() != null && values.holds(loop.until())) {
        break;
      }
    }
    return null;
  }

  private Procedural.@Nullable Jump forEach(
      Procedural.ForEach loop, Evaluation values, Place place) {
    Evaluation.Rows rows = values.rows(new Statement.QueryStatement(loop.position(), loop.query()));
    Variables variables = values.frame().variables();
    int outer = variables.count();
    variables.declare(
        Field.of(loop.variable().text(), rows.type()), new Literal(null, rows.type()));
    try {
      for (Batch batch : rows.batches()) {
        for (int row = 0; row < batch.size(); row++) {
          step(place);
          variables.set(loop.variable(), new Literal(batch.row(row), rows.type()));
          Procedural.Jump jump = all(loop.body(), values.frame(), false);
          if (jump != null && !continues(jump, loop.label())) {
            return aimsAt(jump, loop.label()) ? null : jump;
          }
        }
      }
      return null;
    } finally {
      variables.keepFirst(outer);
    }
  }

  private Execution check(Procedural.Assert assertion, Evaluation values) {
    if (!values.holds(assertion.condition()) && !request.controls().dryRun()) {
      throw invalidQuery(assertion.complaint());
    }
    return Execution.of("ASSERT");
  }

  private Execution control(Procedural.TransactionStep step) {
    if (!request.controls().dryRun()) {
      switch (step) {
        case BEGIN -> request.session().begin();
        case COMMIT -> request.session().commit();
        case ROLLBACK -> request.session().rollBack();
      }
    }
    return Execution.of(step + "_TRANSACTION");
  }

  private void step(Place place) {
    request.cancellation().check();
    if (++steps > MAX_STEPS) {
      throw Raised.fatal(
          FreshetException.resourcesExceeded("the script has taken " + MAX_STEPS + " steps"),
          place);
    }
  }

  private static List<Written> chosen(Procedural.Choice choice, Evaluation values) {
    for (int i = 0; i < choice.conditions().size(); i++) {
      if (values.holds(choice.conditions().get(i))) {
        return choice.bodies().get(i);
      }
    }
    return choice.otherwise();
  }

  private static List<Written> chosen(Procedural.Switch choice, Evaluation values) {
    return values.value(choice.index(), INT64).value() instanceof Long index
        ? choice.bodies().get(index.intValue())
        : choice.otherwise();
  }

  /// Whether what runs next is the same whatever the values are, which a dry run does not know.
  private static boolean isStraight(Procedural statement) {
    return switch (statement) {
      case Procedural.Choice _,
          Procedural.Switch _,
          Procedural.Loop _,
          Procedural.ForEach _,
          Procedural.Call _,
          Procedural.ExecuteImmediate _,
          Procedural.Raise _ ->
          false;
      default -> true;
    };
  }

  private static boolean continues(Procedural.Jump jump, @Nullable Identifier label) {
    return jump.kind() == Procedural.JumpKind.CONTINUE && aimsAt(jump, label);
  }

  private static boolean aimsAt(Procedural.Jump jump, @Nullable Identifier label) {
    return jump.kind() != Procedural.JumpKind.RETURN
        && (jump.label() == null || (label != null && label.is(jump.label().text())));
  }

  private static Procedural.Jump stop(Place place) {
    return new Procedural.Jump(place.position(), Procedural.JumpKind.RETURN, null);
  }
}
