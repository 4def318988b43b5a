package dev.freshet.server.api.grpc.rows;

/// A writer's schema has a field that its table lacks. Clients fetch the table's schema and retry.
public final class ExtraFields extends RuntimeException {
  ExtraFields(String path) {
    super("Input schema has more fields than BigQuery schema, extra fields: '" + path + "'");
  }
}
