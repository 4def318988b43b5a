package dev.freshet.engine.function;

import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.FlatVector;
import java.util.List;
import java.util.Optional;

/// What is known about a call before any row is seen.
///
/// @param constants for each argument, its value as a one-row vector if it is a literal
public record CallSite(
    List<Type> argumentTypes,
    Type resultType,
    List<Optional<FlatVector>> constants,
    Environment environment) {}
