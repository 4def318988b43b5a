package dev.freshet.server.session;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Routine;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The state that statements share. A script outside any session has one of its own. One thread
/// uses it at a time.
public final class Session {
  private static final int MAX_FUNCTIONS = 1_000;
  private static final int MAX_FUNCTION_CHARACTERS = 10 << 20;

  /// A transaction, and what its ROLLBACK brings back.
  private record Begun(
      OpenTransaction transaction, TemporaryTables.Saved tables, Map<String, Routine> functions) {}

  private final Catalog catalog;
  private final @Nullable String id;
  private final TemporaryTables tables;
  private final Variables variables = new Variables();
  private final Map<String, Routine> functions = new HashMap<>();
  private final Map<String, Literal> settings = new HashMap<>();
  private @Nullable Begun begun;

  Session(Catalog catalog, @Nullable String id, TemporaryTables tables) {
    this.catalog = catalog;
    this.id = id;
    this.tables = tables;
  }

  /// None for a script's own.
  public @Nullable String id() {
    return id;
  }

  public Variables variables() {
    return variables;
  }

  public TemporaryTables tables() {
    return tables;
  }

  /// The system variables that have been SET, by name.
  public Map<String, Literal> settings() {
    return settings;
  }

  public Optional<Routine> function(String name) {
    return Optional.ofNullable(functions.get(name.toLowerCase(Locale.ROOT)));
  }

  public void define(Routine function) {
    if (functions.size() >= MAX_FUNCTIONS
        || functionCharacters() + function.body().length() > MAX_FUNCTION_CHARACTERS) {
      throw FreshetException.resourcesExceeded(
          "there can be at most " + MAX_FUNCTIONS + " temporary functions, with 10 MiB of text");
    }
    functions.put(function.name().table().toLowerCase(Locale.ROOT), function);
  }

  public void dropFunction(String name) {
    functions.remove(name.toLowerCase(Locale.ROOT));
  }

  public @Nullable OpenTransaction transaction() {
    return begun == null ? null : begun.transaction();
  }

  /// The transaction that holds back writes to a dataset, if any does.
  public @Nullable OpenTransaction transactionOver(DatasetName dataset) {
    return tables.areIn(dataset) ? null : transaction();
  }

  /// The version of a dataset that the next statement reads.
  public Optional<Dataset> read(DatasetName dataset) {
    OpenTransaction transaction = transactionOver(dataset);
    return transaction == null ? catalog.dataset(dataset) : transaction.read(dataset);
  }

  public void begin() {
    if (begun != null) {
      throw invalidQuery("Transactions cannot be nested");
    }
    begun = new Begun(new OpenTransaction(catalog), tables.save(), Map.copyOf(functions));
  }

  public void commit() {
    requireBegun("commit").transaction().commit();
    begun = null;
  }

  public void rollBack() {
    Begun undone = requireBegun("roll back");
    begun = null;
    functions.clear();
    functions.putAll(undone.functions());
    tables.restore(undone.tables());
  }

  /// For a dry run, which sees this state and must leave it alone.
  Session copy() {
    var copy = new Session(catalog, id, tables);
    copy.variables.copyFrom(variables);
    copy.functions.putAll(functions);
    copy.settings.putAll(settings);
    return copy;
  }

  long bytes() {
    return variables.bytes() + functionCharacters();
  }

  private long functionCharacters() {
    return functions.values().stream().mapToLong(it -> it.body().length()).sum();
  }

  private Begun requireBegun(String verb) {
    if (begun == null) {
      throw invalidQuery("Cannot " + verb + " without an active transaction");
    }
    return begun;
  }
}
