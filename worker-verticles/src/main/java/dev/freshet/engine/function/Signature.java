package dev.freshet.engine.function;

import java.util.List;

/// One way to call a function. If `variadic`, the last parameter stands for one or more arguments.
public record Signature(List<TypePattern> parameters, boolean variadic, TypePattern result) {
  public Signature {
    parameters = List.copyOf(parameters);
  }
}
