package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.StorageError;
import com.google.cloud.bigquery.storage.v1.StorageError.StorageErrorCode;
import com.google.protobuf.Any;
import com.google.rpc.Status;
import dev.freshet.server.job.Failures;
import dev.freshet.storage.error.FreshetException;
import io.vertx.grpc.common.GrpcStatus;
import org.jspecify.annotations.Nullable;

/// A failure as gRPC reports it, with the detail by which Google's clients tell its kind.
final class Refusal extends RuntimeException {
  private final GrpcStatus code;
  private final @Nullable StorageError detail;

  Refusal(GrpcStatus code, String message) {
    super(message);
    this.code = code;
    this.detail = null;
  }

  Refusal(GrpcStatus code, StorageErrorCode kind, String message, String entity) {
    super(message + " Entity: " + entity);
    this.code = code;
    this.detail =
        StorageError.newBuilder().setCode(kind).setEntity(entity).setErrorMessage(message).build();
  }

  /// Call it once a failure, for it also logs.
  static Refusal of(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    FreshetException known = Failures.report(failure);
    GrpcStatus code =
        switch (known.reason()) {
          case NOT_FOUND -> GrpcStatus.NOT_FOUND;
          case DUPLICATE -> GrpcStatus.ALREADY_EXISTS;
          case UNAUTHENTICATED -> GrpcStatus.UNAUTHENTICATED;
          case ACCESS_DENIED -> GrpcStatus.PERMISSION_DENIED;
          case RESOURCE_IN_USE, CONDITION_NOT_MET -> GrpcStatus.FAILED_PRECONDITION;
          case RESOURCES_EXCEEDED, RATE_LIMIT_EXCEEDED -> GrpcStatus.RESOURCE_EXHAUSTED;
          case NOT_IMPLEMENTED -> GrpcStatus.UNIMPLEMENTED;
          case BACKEND_ERROR, NODE_LOST -> GrpcStatus.UNAVAILABLE;
          case INTERNAL_ERROR -> GrpcStatus.INTERNAL;
          default -> GrpcStatus.INVALID_ARGUMENT;
        };
    return new Refusal(code, known.getMessage());
  }

  GrpcStatus code() {
    return code;
  }

  @Nullable StorageError detail() {
    return detail;
  }

  Status status() {
    Status.Builder status = Status.newBuilder().setCode(code.code).setMessage(getMessage());
    return (detail == null ? status : status.addDetails(Any.pack(detail))).build();
  }
}
