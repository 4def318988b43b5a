package dev.freshet.engine.expression;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Invocation;
import dev.freshet.engine.function.Kernel;
import dev.freshet.engine.function.ScalarFunction;
import dev.freshet.engine.function.ScalarFunction.Trait;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.ConstantVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Nulls;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Calls a kernel on as few values as it can: once for constants, once an entry for a dictionary,
/// and otherwise once a row. It also settles what NULLs and failures mean for the rows at hand.
final class Dispatcher {
  /// A full batch is most likely a scan's, which has the rest of a row group to follow.
  private static final int EXPECTED_FULL_BATCHES = 8;

  private final ScalarFunction function;
  private final Kernel kernel;
  private final CallSite site;
  private final boolean safe;

  /// Literal arguments, repeated as often as the largest batch has needed.
  private final @Nullable FlatVector[] repeated;

  private @Nullable FlatVector dictionary;
  private long rowsWithDictionary;
  private @Nullable Outcome ofDictionary;

  /// A value for each row, and the failure of those that have none.
  private record Outcome(FlatVector values, @Nullable FreshetException @Nullable [] failures) {
    void raise(int[] rows, int count) {
      for (int i = 0; failures != null && i < count; i++) {
        FreshetException failure = failures[rows[i]];
        if (failure != null) {
          throw failure;
        }
      }
    }
  }

  Dispatcher(ScalarFunction function, CallSite site, boolean safe) {
    this.function = function;
    this.kernel = function.kernels().apply(site);
    this.site = site;
    this.safe = safe;
    this.repeated = new FlatVector[site.argumentTypes().size()];
  }

  Vector call(List<Vector> arguments, int rows, Allocator allocator) {
    if (rows == 0) {
      return ConstantVector.of(site.resultType(), null, 0);
    }
    if (!function.is(Trait.VOLATILE)) {
      if (arguments.stream().allMatch(ConstantVector.class::isInstance)) {
        return new ConstantVector(rows, evaluate(arguments, 1, allocator));
      }
      Vector coded = callOnDictionary(arguments, rows);
      if (coded != null) {
        return coded;
      }
    }
    return evaluate(arguments, rows, allocator);
  }

  private FlatVector evaluate(List<Vector> arguments, int rows, Allocator allocator) {
    Outcome outcome = invoke(arguments, rows, allocator);
    outcome.raise(Selection.all(rows).rows(), rows);
    return outcome.values();
  }

  /// Declines unless one argument is coded, the rest are literals, and its dictionary has come with
  /// as many rows as it has entries, or looks set to: until then the rows are the smaller job.
  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  private @Nullable Vector callOnDictionary(List<Vector> arguments, int rows) {
    int variable = site.constants().indexOf(Optional.empty());
    if (variable != site.constants().lastIndexOf(Optional.empty())
        || !(arguments.get(variable) instanceof DictionaryVector coded)) {
      return null;
    }
    if (coded.dictionary() != dictionary) {
      dictionary = coded.dictionary();
      rowsWithDictionary = 0;
      ofDictionary = null;
    }
    rowsWithDictionary += rows;
    if (ofDictionary == null) {
      long expectedRows = rows == Batch.ROWS ? (long) EXPECTED_FULL_BATCHES * rows : 0;
      if (Math.max(rowsWithDictionary, expectedRows) < coded.dictionary().size()) {
        return null;
      }
      List<Vector> entries = new ArrayList<>(arguments);
      entries.set(variable, coded.dictionary());
      ofDictionary = invoke(entries, coded.dictionary().size(), Allocator.HEAP);
    }
    ofDictionary.raise(coded.codes(), rows);
    return new DictionaryVector(rows, coded.codes(), ofDictionary.values());
  }

  private Outcome invoke(List<Vector> arguments, int rows, Allocator allocator) {
    List<FlatVector> flat = new ArrayList<>(arguments.size());
    boolean[] nulls = null;
    for (int i = 0; i < arguments.size(); i++) {
      FlatVector argument = flatten(i, arguments.get(i), rows, allocator);
      flat.add(argument);
      if (!function.is(Trait.SEES_NULLS)) {
        nulls = Nulls.union(nulls, argument.nulls(), rows, allocator);
      }
    }
    Invocation invocation = new Invocation(rows, flat, nulls, allocator);
    FlatVector values = kernel.apply(invocation);
    @Nullable FreshetException[] failures = invocation.failures();
    if (failures != null && safe) {
      nulls = Nulls.copy(nulls, rows, allocator);
      for (int row = 0; row < rows; row++) {
        nulls[row] |= failures[row] != null;
      }
    }
    if (nulls != null) {
      values = values.withNulls(Nulls.union(nulls, values.nulls(), rows, allocator));
    }
    return new Outcome(values, safe ? null : failures);
  }

  private FlatVector flatten(int index, Vector argument, int rows, Allocator allocator) {
    if (!(argument instanceof ConstantVector constant)) {
      return argument.flatten(allocator);
    }
    if (kernel.hasPrepared(index)) {
      return constant.value();
    }
    if (site.constants().get(index).isEmpty()) {
      return new ConstantVector(rows, constant.value()).flatten(allocator);
    }
    FlatVector values = repeated[index];
    if (values == null || values.size() < rows) {
      int size = Integer.highestOneBit(2 * rows - 1);
      values = new ConstantVector(size, constant.value()).flatten(Allocator.HEAP);
      repeated[index] = values;
    }
    return values.head(rows);
  }
}
