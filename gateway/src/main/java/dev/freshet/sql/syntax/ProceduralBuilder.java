package dev.freshet.sql.syntax;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.syntax.GoogleSqlParser.AssertionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.AssignContext;
import dev.freshet.sql.syntax.GoogleSqlParser.BlockContext;
import dev.freshet.sql.syntax.GoogleSqlParser.BranchContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CaseWhenContext;
import dev.freshet.sql.syntax.GoogleSqlParser.CompoundContext;
import dev.freshet.sql.syntax.GoogleSqlParser.DeclareContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ExitContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ForLoopContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IdentifierContext;
import dev.freshet.sql.syntax.GoogleSqlParser.IfThenContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ImmediateContext;
import dev.freshet.sql.syntax.GoogleSqlParser.InvocationContext;
import dev.freshet.sql.syntax.GoogleSqlParser.JumpContext;
import dev.freshet.sql.syntax.GoogleSqlParser.LabeledContext;
import dev.freshet.sql.syntax.GoogleSqlParser.NestedContext;
import dev.freshet.sql.syntax.GoogleSqlParser.PlainLoopContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ProceduralContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RaiseContext;
import dev.freshet.sql.syntax.GoogleSqlParser.RepeatLoopContext;
import dev.freshet.sql.syntax.GoogleSqlParser.ScriptStatementContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StatementsContext;
import dev.freshet.sql.syntax.GoogleSqlParser.StructArgumentContext;
import dev.freshet.sql.syntax.GoogleSqlParser.TransactionContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WhileLoopContext;
import dev.freshet.storage.error.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Builds a script's statements from the parse tree, and refuses one that is out of place.
///
/// @param labels those of the enclosing blocks and loops
record ProceduralBuilder(List<Label> labels, boolean inLoop, boolean inHandler) {
  static final ProceduralBuilder TOP = new ProceduralBuilder(List.of(), false, false);

  record Label(Identifier name, boolean ofLoop) {}

  /// The statements of a script or a block, which may start with declarations.
  List<Written> declaring(List<ScriptStatementContext> statements) {
    return list(statements, true);
  }

  Procedural.Block block(Position position, @Nullable Identifier label, BlockContext block) {
    ProceduralBuilder inner = within(label, false);
    return new Procedural.Block(
        position,
        label,
        inner.declaring(block.statements(0).scriptStatement()),
        block.EXCEPTION() == null
            ? null
            : new ProceduralBuilder(inner.labels, inLoop, true).body(block.statements(1)));
  }

  private List<Written> body(@Nullable StatementsContext statements) {
    return statements == null ? List.of() : list(statements.scriptStatement(), false);
  }

  private List<Written> list(List<ScriptStatementContext> statements, boolean mayDeclare) {
    List<Written> built = new ArrayList<>();
    boolean atStart = mayDeclare;
    for (ScriptStatementContext it : statements) {
      Statement statement =
          it.statement() == null
              ? procedural(it.procedural())
              : StatementBuilder.statement(it.statement());
      if (statement instanceof Procedural.Declare && !atStart) {
        throw invalidQuery(
                "Variable declarations are allowed only at the start of a block or script")
            .at(statement.position());
      }
      atStart = statement instanceof Procedural.Declare;
      built.add(new Written(statement, DefinitionBuilder.text(it)));
    }
    return built;
  }

  private Procedural procedural(ProceduralContext statement) {
    Position position = Trees.position(statement);
    return switch (statement) {
      case DeclareContext it when it.type() == null && it.expression() == null ->
          throw invalidQuery("DECLARE needs a type or a DEFAULT value").at(position);
      case DeclareContext it ->
          new Procedural.Declare(
              position,
              Trees.map(it.identifier(), Trees::identifier),
              it.type() == null ? null : TypeBuilder.type(it.type()),
              ExpressionBuilder.optional(it.expression()));
      case AssignContext it -> assign(position, it);
      case TransactionContext it ->
          new Procedural.TransactionControl(
              position,
              Procedural.TransactionStep.valueOf(it.getStart().getText().toUpperCase(Locale.ROOT)));
      case LabeledContext it -> compound(position, label(it), it.compound());
      case IfThenContext it -> choice(position, null, it.branch(), it.statements());
      case CaseWhenContext it ->
          choice(
              position, ExpressionBuilder.optional(it.expression()), it.branch(), it.statements());
      case JumpContext it -> jump(position, it);
      case ExitContext _ -> new Procedural.Jump(position, Procedural.JumpKind.RETURN, null);
      case RaiseContext it when it.expression() == null && !inHandler ->
          throw invalidQuery(
                  "Cannot re-raise an existing exception outside of an exception handler")
              .at(position);
      case RaiseContext it ->
          new Procedural.Raise(position, ExpressionBuilder.optional(it.expression()));
      case AssertionContext it ->
          new Procedural.Assert(
              position, ExpressionBuilder.expression(it.expression()), complaint(it));
      case ImmediateContext it ->
          new Procedural.ExecuteImmediate(
              position,
              ExpressionBuilder.expression(it.expression()),
              Trees.map(it.identifier(), Trees::identifier),
              Trees.map(it.structArgument(), ProceduralBuilder::aliased));
      case InvocationContext it ->
          new Procedural.Call(
              position,
              Trees.path(it.path()),
              it.expressions() == null
                  ? List.of()
                  : Trees.map(it.expressions().expression(), ExpressionBuilder::expression));
      default -> throw new AssertionError(statement.getClass());
    };
  }

  private Procedural compound(
      Position position, @Nullable Identifier label, CompoundContext compound) {
    ProceduralBuilder loop = within(label, true);
    return switch (compound) {
      case NestedContext it -> block(position, label, it.block());
      case PlainLoopContext it ->
          new Procedural.Loop(position, label, null, loop.body(it.statements()), null);
      case WhileLoopContext it ->
          new Procedural.Loop(
              position,
              label,
              ExpressionBuilder.expression(it.expression()),
              loop.body(it.statements()),
              null);
      case RepeatLoopContext it ->
          new Procedural.Loop(
              position,
              label,
              null,
              loop.body(it.statements()),
              ExpressionBuilder.expression(it.expression()));
      case ForLoopContext it ->
          new Procedural.ForEach(
              position,
              label,
              Trees.identifier(it.identifier()),
              QueryBuilder.query(it.query()),
              loop.body(it.statements()));
      default -> throw new AssertionError(compound.getClass());
    };
  }

  private Procedural choice(
      Position position,
      @Nullable SqlExpression subject,
      List<BranchContext> branches,
      @Nullable StatementsContext otherwise) {
    List<SqlExpression> tests =
        Trees.map(branches, it -> ExpressionBuilder.expression(it.expression()));
    List<List<Written>> bodies = Trees.map(branches, it -> body(it.statements()));
    if (subject == null) {
      return new Procedural.Choice(position, tests, bodies, body(otherwise));
    }
    List<SqlExpression.WhenClause> numbered = new ArrayList<>();
    for (SqlExpression test : tests) {
      numbered.add(
          new SqlExpression.WhenClause(
              test, new SqlExpression.IntegerLiteral(position, numbered.size())));
    }
    return new Procedural.Switch(
        position,
        new SqlExpression.CaseExpression(position, subject, numbered, null),
        bodies,
        body(otherwise));
  }

  private Procedural jump(Position position, JumpContext jump) {
    String keyword = jump.getStart().getText().toUpperCase(Locale.ROOT);
    boolean leaves = jump.BREAK() != null || jump.LEAVE() != null;
    Identifier name = jump.identifier() == null ? null : Trees.identifier(jump.identifier());
    if (name == null && !inLoop) {
      throw invalidQuery(keyword + " without label is only allowed inside of a loop body")
          .at(position);
    }
    if (name != null) {
      Label label =
          find(name).orElseThrow(() -> invalidQuery("Invalid label: " + name).at(name.position()));
      if (!leaves && !label.ofLoop()) {
        throw invalidQuery(keyword + " with label must refer to a loop").at(position);
      }
    }
    return new Procedural.Jump(
        position, leaves ? Procedural.JumpKind.BREAK : Procedural.JumpKind.CONTINUE, name);
  }

  private @Nullable Identifier label(LabeledContext statement) {
    List<Identifier> names = Trees.map(statement.identifier(), Trees::identifier);
    if (names.isEmpty()) {
      return null;
    }
    Identifier label = names.getFirst();
    if (!(statement.getChild(0) instanceof IdentifierContext)
        || !label.is(names.getLast().text())) {
      throw invalidQuery("Mismatched end label: " + names.getLast()).at(names.getLast().position());
    }
    if (find(label).isPresent()) {
      throw invalidQuery("Label " + label + " already exists").at(label.position());
    }
    return label;
  }

  private Optional<Label> find(Identifier name) {
    return labels.stream().filter(label -> name.is(label.name().text())).findFirst();
  }

  private ProceduralBuilder within(@Nullable Identifier label, boolean loop) {
    List<Label> all = new ArrayList<>(labels);
    if (label != null) {
      all.add(new Label(label, loop));
    }
    return new ProceduralBuilder(all, inLoop || loop, inHandler);
  }

  private static Procedural assign(Position position, AssignContext set) {
    SqlExpression value = ExpressionBuilder.expression(set.expression());
    if (set.identifier() != null) {
      return new Procedural.Assign(position, Trees.identifier(set.identifier()), value);
    }
    return set.columnNames() == null
        ? new Procedural.AssignSystem(
            position, Trees.systemVariable(set.SYSTEM_VARIABLE().getSymbol()), value)
        : new Procedural.AssignFields(position, Trees.identifiers(set.columnNames()), value);
  }

  private static String complaint(AssertionContext assertion) {
    return assertion.STRING() == null
        ? "Assertion failed: " + DefinitionBuilder.text(assertion.expression())
        : ((SqlExpression.StringLiteral) SqlParser.parseExpression(assertion.STRING().getText()))
            .value();
  }

  private static SqlQuery.Aliased aliased(StructArgumentContext argument) {
    return new SqlQuery.Aliased(
        ExpressionBuilder.expression(argument.expression()),
        argument.identifier() == null ? null : Trees.identifier(argument.identifier()));
  }
}
