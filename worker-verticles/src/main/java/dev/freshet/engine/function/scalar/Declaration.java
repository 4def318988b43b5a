package dev.freshet.engine.function.scalar;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Chapter;
import dev.freshet.engine.function.Kernel;
import dev.freshet.engine.function.OptionalParameter;
import dev.freshet.engine.function.ScalarFunction;
import dev.freshet.engine.function.ScalarFunction.Trait;
import dev.freshet.engine.function.Signature;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Everything about one function: its names, its overloads and what the reference says of it.
///
/// Signatures are in the notation of [Signature#parse], and are listed in order of preference.
final class Declaration {
  private final List<String> names = new ArrayList<>();
  private final String usage;
  private final String summary;
  private final List<String> signatures = new ArrayList<>();
  private final List<ScalarFunction> overloads = new ArrayList<>();
  private final List<OptionalParameter> optionalParameters = new ArrayList<>();
  private BiPredicate<Integer, Object> guard = (_, _) -> false;
  private String example = "";
  private String result = "";

  private Declaration(String name, String usage, String summary) {
    this.names.add(name);
    this.usage = usage;
    this.summary = summary;
  }

  /// A function whose name is the start of its usage, as in `ABS(x)`.
  static Declaration function(String usage, String summary) {
    String name = usage.substring(0, usage.indexOf('(')).toLowerCase(Locale.ROOT);
    return new Declaration(name, usage, summary);
  }

  /// A function with a syntax of its own, and a name from [Operators].
  static Declaration operator(String name, String usage, String summary) {
    return new Declaration(name, usage, summary);
  }

  Declaration alias(String name) {
    names.add(name);
    return this;
  }

  Declaration example(String example, String result) {
    this.example = example;
    this.result = result;
    return this;
  }

  /// A parameter that a call may give at this position, or by name, or not at all.
  Declaration optional(int position, String name, Type type, @Nullable Object fallback) {
    optionalParameters.add(new OptionalParameter(name, position, type, fallback));
    return this;
  }

  /// A parameter that a call may give only by name.
  Declaration named(String name, Type type, @Nullable Object fallback) {
    return optional(OptionalParameter.NAMED_ONLY, name, type, fallback);
  }

  /// Overloads whose kernel has no state.
  Declaration on(String signature, Kernel kernel, Trait... traits) {
    return prepared(signature, _ -> kernel, traits);
  }

  /// Overloads whose kernel is made for each call.
  Declaration prepared(String signature, Function<CallSite, Kernel> kernels, Trait... traits) {
    signatures.add(signature);
    for (Signature parsed : Signature.parse(signature)) {
      overloads.add(new ScalarFunction(names.getFirst(), parsed, Set.of(traits), kernels));
    }
    return this;
  }

  /// Overloads computed a row at a time.
  Declaration rows(String signature, RowFunction body, Trait... traits) {
    return preparedRows(signature, _ -> body, traits);
  }

  /// Overloads computed a row at a time, by a function made for each call.
  Declaration preparedRows(
      String signature, Function<CallSite, RowFunction> bodies, Trait... traits) {
    return prepared(signature, site -> bodies.apply(site).kernel(site.resultType()), traits);
  }

  /// Says that a call cannot fail if its last argument, at this index, is this literal.
  Declaration infallibleIfLast(BiPredicate<Integer, Object> guard) {
    this.guard = guard;
    return this;
  }

  boolean isInfallibleIfLast(int index, Object literal) {
    return guard.test(index, literal);
  }

  List<OptionalParameter> optionalParameters() {
    return List.copyOf(optionalParameters);
  }

  List<String> names() {
    return names;
  }

  List<ScalarFunction> overloads() {
    return List.copyOf(overloads);
  }

  Chapter.Entry entry() {
    String aliases =
        names.stream()
            .skip(1)
            .map(name -> " Also `" + name.toUpperCase(Locale.ROOT) + "`.")
            .collect(Collectors.joining());
    return new Chapter.Entry(usage, signatures, summary + aliases, example, result);
  }
}
