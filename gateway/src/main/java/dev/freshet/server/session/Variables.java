package dev.freshet.server.session;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.JsonValue;
import dev.freshet.storage.vector.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// The variables of a script, a session or one call of a procedure. Case is ignored, and no name
/// hides another.
public final class Variables {
  private static final long MAX_BYTES_EACH = 1 << 20;
  private static final long MAX_BYTES = 10 << 20;

  /// So that their number is bounded too.
  private static final long OVERHEAD_BYTES = 100;

  private record Variable(Field field, Literal value, long bytes) {}

  private final SequencedMap<String, Variable> declared = new LinkedHashMap<>();
  private long bytes;

  /// A procedure's, which share the limit with these.
  public Variables forCall() {
    var inner = new Variables();
    inner.bytes = bytes;
    return inner;
  }

  public Optional<Literal> find(String name) {
    return Optional.ofNullable(declared.get(key(name))).map(Variable::value);
  }

  public Literal get(Identifier name) {
    return require(name).value();
  }

  /// `value` has the field's type.
  public void declare(Field field, Literal value) {
    if (declared.containsKey(key(field.name()))) {
      throw invalidQuery("Variable '" + field.name() + "' redeclaration");
    }
    put(field, value, 0);
  }

  /// `value` has the variable's type.
  public void set(Identifier name, Literal value) {
    Variable old = require(name);
    put(old.field(), value, old.bytes());
  }

  public int count() {
    return declared.size();
  }

  /// Ends the scope of all but the first `count`.
  public void keepFirst(int count) {
    while (declared.size() > count) {
      bytes -= declared.pollLastEntry().getValue().bytes();
    }
  }

  long bytes() {
    return bytes;
  }

  void copyFrom(Variables other) {
    declared.putAll(other.declared);
    bytes = other.bytes;
  }

  private void put(Field field, Literal given, long replacedBytes) {
    Literal value = limited(field, given);
    long size = size(value.value());
    if (size > MAX_BYTES_EACH) {
      throw FreshetException.resourcesExceeded(
          "variable " + field.name() + " is larger than 1 MiB");
    }
    long total = bytes - replacedBytes + size + OVERHEAD_BYTES;
    if (total > MAX_BYTES) {
      throw FreshetException.resourcesExceeded("the variables together are larger than 10 MiB");
    }
    declared.put(key(field.name()), new Variable(field, value, size + OVERHEAD_BYTES));
    bytes = total;
  }

  private Variable require(Identifier name) {
    Variable variable = declared.get(key(name.text()));
    if (variable == null) {
      throw invalidQuery("Undeclared variable: " + name).at(name.position());
    }
    return variable;
  }

  /// A type such as `NUMERIC(5, 2)` holds for a variable as it does for a column.
  private static Literal limited(Field field, Literal value) {
    if (value.value() == null || !hasLimits(field)) {
      return value;
    }
    Vector one = Vector.of(value.type(), List.of(value.value()));
    return new Literal(Constraints.apply(field, one).get(0), value.type());
  }

  private static boolean hasLimits(Field field) {
    return field.precision() > 0 || field.fields().stream().anyMatch(Variables::hasLimits);
  }

  private static long size(@Nullable Object value) {
    return switch (value) {
      case String text -> text.length() + 2L;
      case Bytes data -> data.array().length + 2L;
      case JsonValue json -> json.toString().length();
      case List<?> parts -> parts.stream().mapToLong(Variables::size).sum();
      case null, default -> Long.BYTES;
    };
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
