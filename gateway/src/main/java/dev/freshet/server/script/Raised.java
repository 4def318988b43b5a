package dev.freshet.server.script;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A failure on its way to an exception handler.
final class Raised extends RuntimeException {
  private static final StructType FRAME =
      new StructType(
          List.of(
              new StructType.Field("line", INT64), new StructType.Field("column", INT64),
              new StructType.Field("filename", STRING), new StructType.Field("location", STRING)));

  /// The type of `@@error`.
  static final StructType TYPE =
      new StructType(
          List.of(
              new StructType.Field("message", STRING),
                  new StructType.Field("statement_text", STRING),
              new StructType.Field("stack_trace", new ArrayType(FRAME)),
                  new StructType.Field("formatted_stack_trace", STRING)));

  private final transient FreshetException failure;
  private final transient Place place;
  private final boolean catchable;

  private Raised(String message, FreshetException failure, Place place, boolean catchable) {
    super(message, null, false, false);
    this.failure = failure;
    this.place = place;
    this.catchable = catchable;
  }

  /// No handler gets a cancellation, or a fault of the server's.
  static Raised of(FreshetException failure, Place place) {
    return new Raised(
        "Query error: " + failure.at(place.position()).getMessage(),
        failure,
        place,
        failure.reason() != Reason.STOPPED && failure.reason() != Reason.INTERNAL_ERROR);
  }

  static Raised byUser(String message, Place place) {
    return new Raised(message, invalidQuery(message), place, true);
  }

  static Raised fatal(FreshetException failure, Place place) {
    return new Raised(failure.getMessage(), failure, place, false);
  }

  boolean isCatchable() {
    return catchable;
  }

  FreshetException failure() {
    return failure;
  }

  Place place() {
    return place;
  }

  /// The value of `@@error`.
  List<Object> describe() {
    List<List<@Nullable Object>> frames = new ArrayList<>();
    var trace = new StringBuilder();
    for (Place frame : place.stack()) {
      Position at = frame.position();
      frames.add(Arrays.asList((long) at.line(), (long) at.column(), null, frame.source()));
      trace.append("At ").append(requireNonNullElse(frame.source(), "")).append(at).append('\n');
    }
    return List.of(
        String.valueOf(getMessage()), place.statement().text(), frames, trace.toString());
  }
}
