package dev.freshet.server.api.grpc.rows;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import java.util.List;

/// A writer's schema, which says how to read the rows that it sends.
public interface RowFormat {
  /// The names of the writer's fields.
  List<String> names();

  /// Decodes a request's rows into `rows`, whose targets stand in the order of [#names].
  ///
  /// @throws FreshetException if a field's type does not suit its target, or nothing can be read
  void decode(AppendRowsRequest request, WrittenRows rows);
}
