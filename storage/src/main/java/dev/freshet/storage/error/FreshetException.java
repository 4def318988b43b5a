package dev.freshet.storage.error;

import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/// An expected failure, with a message meant for the user. Any other exception is a bug.
public final class FreshetException extends RuntimeException {
  private final Reason reason;
  private final @Nullable Position position;

  public FreshetException(Reason reason, String message) {
    this(reason, message, null, null);
  }

  public FreshetException(Reason reason, String message, Throwable cause) {
    this(reason, message, null, cause);
  }

  private FreshetException(
      Reason reason, String message, @Nullable Position position, @Nullable Throwable cause) {
    // No stack trace: under SAFE, a bad row can cost an exception each.
    super(position == null ? message : message + " at " + position, cause, true, false);
    this.reason = reason;
    this.position = position;
  }

  public static FreshetException invalidQuery(String message) {
    return new FreshetException(Reason.INVALID_QUERY, message);
  }

  public static FreshetException invalid(String message) {
    return new FreshetException(Reason.INVALID, message);
  }

  public static FreshetException resourcesExceeded(String message) {
    return new FreshetException(Reason.RESOURCES_EXCEEDED, "Resources exceeded: " + message);
  }

  public static FreshetException notImplemented(String feature) {
    return new FreshetException(Reason.NOT_IMPLEMENTED, "Not implemented: " + feature);
  }

  /// What to tell the user about any failure.
  public static FreshetException from(Throwable failure) {
    Throwable cause = failure.getCause();
    return switch (failure) {
      case FreshetException known -> known;
      case CompletionException _, ExecutionException _ when cause != null -> from(cause);
      case UncheckedIOException _ ->
          new FreshetException(
              Reason.BACKEND_ERROR, "I/O failed: " + failure.getMessage(), failure);
      case InternalError _
          when String.valueOf(failure.getMessage()).contains("unsafe memory access") ->
          new FreshetException(
              Reason.BACKEND_ERROR,
              "I/O failed: a mapped file was cut short, or its disk failed. Run `freshet check`",
              failure);
      case OutOfMemoryError _ -> resourcesExceeded("the node ran out of memory");
      case StackOverflowError _ -> resourcesExceeded("the query is nested too deeply");
      default -> new FreshetException(Reason.INTERNAL_ERROR, "Internal error: " + failure, failure);
    };
  }

  /// This failure placed in the SQL text, unless it has a place already.
  public FreshetException at(Position place) {
    return position == null ? new FreshetException(reason, getMessage(), place, getCause()) : this;
  }

  public Reason reason() {
    return reason;
  }

  public @Nullable Position position() {
    return position;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
