package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.JSON;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.function.scalar.ScalarFunctions;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.analysis.Scope.Range;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlExpression;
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
import dev.freshet.sql.syntax.SqlExpression.InSubquery;
import dev.freshet.sql.syntax.SqlExpression.IntegerLiteral;
import dev.freshet.sql.syntax.SqlExpression.IntervalExpression;
import dev.freshet.sql.syntax.SqlExpression.Name;
import dev.freshet.sql.syntax.SqlExpression.NamedArgument;
import dev.freshet.sql.syntax.SqlExpression.NamedParameter;
import dev.freshet.sql.syntax.SqlExpression.NullLiteral;
import dev.freshet.sql.syntax.SqlExpression.Operation;
import dev.freshet.sql.syntax.SqlExpression.PositionalParameter;
import dev.freshet.sql.syntax.SqlExpression.ScalarSubquery;
import dev.freshet.sql.syntax.SqlExpression.StringLiteral;
import dev.freshet.sql.syntax.SqlExpression.StructConstructor;
import dev.freshet.sql.syntax.SqlExpression.Subscript;
import dev.freshet.sql.syntax.SqlExpression.TypedLiteral;
import dev.freshet.sql.syntax.SqlQuery.Aliased;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.TypeLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Binds the expressions of one clause. It resolves names itself, and hands the rest to a binder
/// for each family.
///
/// @param clause as errors name it, such as `WHERE clause`
/// @param measures where aggregates go, or nothing if the clause allows none
/// @param windows the same for window functions
record ExpressionBinder(
    Analysis analysis,
    Scope scope,
    Deferred deferred,
    String clause,
    @Nullable Measures measures,
    @Nullable WindowCalls windows) {
  private static final Set<String> CALLED_WITHOUT_PARENTHESES =
      Set.of("current_date", "current_time", "current_datetime", "current_timestamp");

  ExpressionBinder(
      Analysis analysis,
      Scope scope,
      Deferred deferred,
      String clause,
      @Nullable Measures measures) {
    this(analysis, scope, deferred, clause, measures, null);
  }

  ExpressionBinder with(WindowCalls allowed) {
    return new ExpressionBinder(analysis, scope, deferred, clause, measures, allowed);
  }

  ExpressionBinder in(Scope names) {
    return new ExpressionBinder(analysis, names, deferred, clause, measures, windows);
  }

  /// The value of an expression that may name no column, such as a LIMIT or an option.
  static @Nullable Object constant(
      Analysis analysis, SqlExpression expression, Type type, String clause) {
    var binder = new ExpressionBinder(analysis, Scope.EMPTY, new Deferred(analysis), clause, null);
    Expr value = binder.bindAs(expression, type, clause);
    if (!Expressions.columns(value).isEmpty()) {
      throw invalidQuery(clause + " expects a constant").at(expression.position());
    }
    return Evaluator.constant(value, analysis.context().environment()).value();
  }

  /// The name that a column or field takes from its expression, or the empty name.
  static String implicitName(SqlExpression expression) {
    return switch (expression) {
      case Name name when CALLED_WITHOUT_PARENTHESES.contains(lower(name.text())) -> "";
      case Name name -> name.text();
      case Dot dot when dot.base() instanceof SqlExpression.SystemVariable -> "";
      case Dot dot -> dot.field().text();
      default -> "";
    };
  }

  static String nameOf(Aliased item) {
    Identifier alias = item.alias();
    return alias == null ? implicitName(item.expression()) : alias.text();
  }

  /// Any failure that has no place yet gets the expression's.
  Typed bind(SqlExpression expression) {
    try {
      analysis.descend(1);
      Typed bound = dispatch(expression);
      TypeLimits.check(bound.expr().type());
      analysis.ascend(1);
      return bound;
    } catch (FreshetException failure) {
      throw failure.at(expression.position());
    }
  }

  List<Typed> bindAll(List<SqlExpression> expressions) {
    List<Typed> bound = new ArrayList<>(expressions.size());
    for (SqlExpression expression : expressions) {
      bound.add(bind(expression));
    }
    return bound;
  }

  /// `role` names the expression in the error for another type.
  Expr bindAs(SqlExpression expression, Type type, String role) {
    return bindAs(
        expression, type, found -> role + " should return type " + type + ", but returns " + found);
  }

  Expr bindAs(SqlExpression expression, Type type, Function<Type, String> complaint) {
    Typed value = bind(expression);
    try {
      if (!Coercions.allows(value, type)) {
        throw invalidQuery(complaint.apply(value.type()));
      }
      return coercions().coerce(value, type);
    } catch (FreshetException failure) {
      throw failure.at(expression.position());
    }
  }

  Expr condition(SqlExpression expression) {
    return bindAs(expression, BOOL, clause);
  }

  Coercions coercions() {
    return new Coercions(analysis);
  }

  Expr mention(Expr value, Position position) {
    return analysis.mention(value, clause, position);
  }

  /// The FROM item that an expression names, if that is all it is.
  Optional<Range> range(SqlExpression expression) {
    return expression instanceof Name name
            && scope.find(name.text()).orElse(null) instanceof Range range
        ? Optional.of(range)
        : Optional.empty();
  }

  private Typed dispatch(SqlExpression expression) {
    return switch (expression) {
      case NullLiteral _ -> new Typed.UntypedNull();
      case BoolLiteral bool -> new Typed.Constant(new Literal(bool.value(), BOOL));
      case IntegerLiteral integer -> new Typed.Constant(Exprs.integer(integer.value()));
      case StringLiteral string -> new Typed.Constant(Exprs.string(string.value()));
      case BytesLiteral bytes -> new Typed.Constant(new Literal(new Bytes(bytes.value()), BYTES));
      case FloatLiteral number -> new ValueBinder(this).floatingPoint(number.text());
      case TypedLiteral literal -> new ValueBinder(this).typedLiteral(literal);
      case NamedParameter parameter -> new ValueBinder(this).parameter(parameter);
      case PositionalParameter parameter -> new ValueBinder(this).parameter(parameter);
      case ArrayConstructor array -> new ValueBinder(this).array(array);
      case StructConstructor struct -> new ValueBinder(this).struct(struct);
      case IntervalExpression interval -> fixed(new IntervalBinder(this).value(interval));
      case NamedArgument named ->
          throw invalidQuery("Named argument " + named.name() + " is not allowed here");
      case Name name -> fixed(name(name));
      case SqlExpression.SystemVariable it ->
          fixed(analysis.context().locals().systemVariable(it.name()));
      case Dot dot -> fixed(dot(dot));
      case CastExpression cast -> fixed(cast(cast));
      case Subscript subscript -> fixed(new OperatorBinder(this).subscript(subscript));
      case Operation operation -> new OperatorBinder(this).operation(operation);
      case CaseExpression choice -> fixed(new ConditionalBinder(this).caseExpression(choice));
      case FunctionCall call -> called(new CallBinder(this).call(call));
      case SqlExpression.Over over -> fixed(new WindowBinder(this).bind(over));
      case SqlExpression.QuantifiedLike like -> fixed(new ShorthandBinder(this).like(like));
      case SqlExpression.WithExpression with -> new ShorthandBinder(this).with(with);
      case Extract extract -> fixed(new CallBinder(this).extract(extract));
      case ScalarSubquery subquery -> fixed(new SubqueryBinder(this).scalar(subquery.query()));
      case ArraySubquery subquery -> fixed(new SubqueryBinder(this).array(subquery.query()));
      case ExistsSubquery subquery -> fixed(new SubqueryBinder(this).exists(subquery.query()));
      case InSubquery in -> fixed(new SubqueryBinder(this).in(bind(in.value()), in.query()));
    };
  }

  private Expr name(Name name) {
    return switch (scope.find(name.text()).orElse(null)) {
      case Named column -> mention(column.value(), name.position());
      case Range range -> mention(range.row(), name.position());
      case null -> {
        String function = lower(name.text());
        Optional<Expr> variable = analysis.context().locals().variable(function);
        if (variable.isPresent()) {
          yield mention(variable.get(), name.position());
        }
        if (CALLED_WITHOUT_PARENTHESES.contains(function)) {
          yield new CallBinder(this).function(function, List.of());
        }
        throw invalidQuery(
            "Unrecognized name: " + name.text() + Spelling.suggestion(name.text(), scope.names()));
      }
    };
  }

  private Expr dot(Dot dot) {
    Identifier field = dot.field();
    Range table = range(dot.base()).filter(range -> range.value() == null).orElse(null);
    if (table != null) {
      String missing = "Name " + field + " not found inside " + table.alias();
      return mention(member(table.columns(), field, () -> missing), dot.position());
    }
    Expr base = bind(dot.base()).expr();
    if (base.type() == JSON) {
      return Expr.call(Operators.JSON_PART, JSON, base, Exprs.string(field.text()));
    }
    if (!(base.type() instanceof StructType)) {
      throw invalidQuery("Cannot access field " + field + " on a value with type " + base.type())
          .at(field.position());
    }
    return member(
        Named.fieldsOf(base),
        field,
        () -> "Field name " + field + " does not exist in " + base.type());
  }

  private static Expr member(List<Named> members, Identifier name, Supplier<String> missing) {
    return Scope.column(members, name.text())
        .orElseThrow(
            () -> {
              String hint = Spelling.suggestion(name.text(), members.stream().map(Named::name));
              return invalidQuery(missing.get() + hint).at(name.position());
            })
        .value();
  }

  private Expr cast(CastExpression cast) {
    Typed operand = bind(cast.operand());
    Type target = Types.plain(cast.type(), "CAST expressions");
    SqlExpression format = cast.format();
    if (format == null) {
      return coercions().cast(operand, target, cast.safe());
    }
    Expr value =
        operand.isUntyped() && target != STRING
            ? coercions().coerce(operand, STRING)
            : operand.expr();
    if (!ScalarFunctions.canCastWithFormat(value.type(), target)) {
      throw invalidQuery("FORMAT is not allowed for cast from " + value.type() + " to " + target);
    }
    List<Expr> arguments = new ArrayList<>(List.of(value, bindAs(format, STRING, "FORMAT")));
    SqlExpression zone = cast.zone();
    if (zone != null) {
      if (value.type() != TIMESTAMP && target != TIMESTAMP) {
        throw invalidQuery(
            "AT TIME ZONE is not allowed for cast from " + value.type() + " to " + target);
      }
      arguments.add(bindAs(zone, STRING, "AT TIME ZONE"));
    }
    return new Call(Operators.FORMATTED_CAST, arguments, target, cast.safe());
  }

  private static Typed called(Expr result) {
    return result instanceof Call call && call.function().equals("error")
        ? new Typed.Failure(call)
        : fixed(result);
  }

  private static Typed fixed(Expr value) {
    return new Typed.Fixed(value);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
