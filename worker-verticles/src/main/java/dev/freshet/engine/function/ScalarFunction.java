package dev.freshet.engine.function;

import java.util.Set;
import java.util.function.Function;

/// One overload of a scalar function.
///
/// @param name in lower case; see [Operators] for those with a syntax of their own
/// @param kernels makes the kernel for a call, once for each thread that runs it
public record ScalarFunction(
    String name, Signature signature, Set<Trait> traits, Function<CallSite, Kernel> kernels) {
  /// What callers and the optimizer may assume.
  public enum Trait {
    /// The kernel decides what NULL arguments give. Otherwise any NULL argument gives NULL.
    SEES_NULLS,
    /// Equal arguments may give different results, so calls are never folded, shared or repeated.
    VOLATILE,
    /// No argument makes it fail, so it may run on rows that a filter would have dropped.
    INFALLIBLE
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }
}
