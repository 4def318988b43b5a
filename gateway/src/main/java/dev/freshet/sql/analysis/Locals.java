package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import java.util.Optional;

/// The names that a script, a session or a routine's call gives to a statement. Those of variables
/// and functions are in lower case.
public interface Locals {
  /// For what is stored, such as a view, and so must not depend on its caller.
  Locals NONE = new Locals() {};

  default Optional<Expr> variable(String name) {
    return Optional.empty();
  }

  /// `name` is without its `@@`.
  default Literal systemVariable(String name) {
    throw invalidQuery("System variable @@" + name + " cannot be used here");
  }

  /// A temporary function.
  default Optional<Routine> function(String name) {
    return Optional.empty();
  }

  /// Whether there may be any, so that an unqualified name must be looked up among them first.
  default boolean hasTemporaryTables() {
    return false;
  }

  /// Where the temporary table of this name is, or would be.
  default TableName temporaryTable(String name) {
    throw invalidQuery("Temporary table " + name + " cannot be used here");
  }
}
