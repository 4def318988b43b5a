package dev.freshet.engine.expression;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Columns;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Turns expressions into trees of evaluators.
final class Compiler {
  private final Environment environment;
  private final boolean shares;
  private final Map<Call, Evaluator> shared = new HashMap<>();

  Compiler(Environment environment, boolean shares) {
    this.environment = environment;
    this.shares = shares;
  }

  Evaluator compile(Expr expression) {
    return switch (expression) {
      case Column column -> (input, rows, allocator) -> input.column(column.id(), rows, allocator);
      case Literal literal -> {
        FlatVector value = vectorOf(literal);
        yield (_, rows, _) -> new ConstantVector(rows.size(), value);
      }
      case Call call when shares && !Traits.isVolatile(call) -> {
        Evaluator evaluator = shared.get(call);
        if (evaluator == null) {
          evaluator = new Remembered(compileCall(call));
          shared.put(call, evaluator);
        }
        yield evaluator;
      }
      case Call call -> compileCall(call);
    };
  }

  private Evaluator compileCall(Call call) {
    List<Evaluator> operands = call.arguments().stream().map(this::compile).toList();
    return switch (call.function()) {
      case Operators.AND -> new Connective(operands, false);
      case Operators.OR -> new Connective(operands, true);
      case Operators.CASE -> Conditionals.searched(call.type(), operands);
      case Operators.COALESCE -> Conditionals.coalesce(call.type(), operands);
      case Operators.SWITCH -> {
        Column value = new Column(0, call.arguments().getFirst().type());
        Dispatcher equal = dispatcher(Expr.call(Operators.EQUAL, ScalarType.BOOL, value, value));
        yield Conditionals.simple(call.type(), operands, equal);
      }
      default -> {
        Dispatcher function = dispatcher(call);
        yield (input, rows, allocator) -> {
          List<Vector> arguments = new ArrayList<>(operands.size());
          for (Evaluator operand : operands) {
            arguments.add(operand.evaluate(input, rows, allocator));
          }
          return function.call(arguments, rows.size(), allocator);
        };
      }
    };
  }

  private Dispatcher dispatcher(Call call) {
    List<Optional<FlatVector>> constants =
        call.arguments().stream()
            .map(
                argument ->
                    argument instanceof Literal literal
                        ? Optional.of(vectorOf(literal))
                        : Optional.<FlatVector>empty())
            .toList();
    List<Type> types = call.arguments().stream().map(Expr::type).toList();
    return new Dispatcher(
        ScalarFunctions.resolve(call.function(), types, call.type()),
        new CallSite(types, call.type(), constants, environment),
        call.safe());
  }

  private static FlatVector vectorOf(Literal literal) {
    return ConstantVector.of(literal.type(), literal.value(), 1).value();
  }

  /// Gives its last answer again when asked about the very same selection.
  private static final class Remembered implements Evaluator {
    private final Evaluator evaluator;
    private @Nullable Selection lastRows;
    private @Nullable Vector lastValue;

    Remembered(Evaluator evaluator) {
      this.evaluator = evaluator;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Equal rows of another batch are other rows.
    public Vector evaluate(Columns input, Selection rows, Allocator allocator) {
      if (lastValue == null || rows != lastRows) {
        lastValue = evaluator.evaluate(input, rows, allocator);
        lastRows = rows;
      }
      return lastValue;
    }
  }
}
