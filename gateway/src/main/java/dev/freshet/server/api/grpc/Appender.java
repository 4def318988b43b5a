package dev.freshet.server.api.grpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.protobuf.Parser;
import dev.freshet.server.writestream.StoredStream;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One connection of `AppendRows`. Requests that arrive during a commit share the next, and each is
/// answered in its turn.
final class Appender {
  /// Bounds the schemas that a connection remembers. Forgetting one only misses a notice.
  private static final int MAX_TABLES = 1_000;

  private final WriteMethods methods;
  private final GrpcCall call;
  private final Map<TableName, List<TableColumn>> knownColumns = new HashMap<>();
  private @Nullable Append last;

  Appender(WriteMethods methods, GrpcCall call) {
    this.methods = methods;
    this.call = call;
  }

  void run() throws InterruptedException {
    Parser<AppendRowsRequest> parser = AppendRowsRequest.parser();
    for (var requests = call.receive(parser);
        !requests.isEmpty();
        requests = call.receive(parser)) {
      List<Append> group = new ArrayList<>();
      for (AppendRowsRequest request : requests) {
        Append append;
        try {
          append = Append.after(last, request);
        } catch (FreshetException | Refusal fatal) {
          answer(group);
          throw fatal;
        }
        if (!group.isEmpty() && !group.getFirst().stream().equals(append.stream())) {
          answer(group);
        }
        group.add(append);
        last = append;
      }
      answer(group);
    }
  }

  /// Answers requests for one stream, and empties the list.
  private void answer(List<Append> group) throws InterruptedException {
    for (int attempt = 1; !group.isEmpty(); ) {
      call.checkOpen();
      WriteStreamName name = group.getFirst().stream().usedBy(methods.may().user());
      List<AppendRowsResponse.Builder> responses;
      Entity.Table table;
      int bytes = group.stream().mapToInt(append -> append.request().getSerializedSize()).sum();
      try (var _ = methods.changes().admit(bytes)) {
        Dataset dataset = methods.dataset(name.table());
        table = WriteMethods.table(dataset, name.table());
        StoredStream stream =
            name.id() == null ? null : name.find(methods.streams(), dataset, table);
        var appends = new AppendGroup(table, stream);
        responses = appends.take(group);
        if (!appends.commit(methods.streams())) {
          if (++attempt > WriteMethods.MAX_ATTEMPTS) {
            throw WriteMethods.keepsChanging(name.text());
          }
          continue;
        }
      }
      if (hasNewColumns(table)) {
        responses.getFirst().setUpdatedSchema(TableSchemas.of(table.layout()));
      }
      call.send(responses.stream().map(it -> it.setWriteStream(name.text()).build()).toList());
      group.subList(0, responses.size()).clear();
      attempt = 1;
    }
  }

  private boolean hasNewColumns(Entity.Table table) {
    if (knownColumns.size() > MAX_TABLES) {
      knownColumns.clear();
    }
    List<TableColumn> before = knownColumns.put(table.name(), table.layout().columns());
    return before != null && !before.equals(table.layout().columns());
  }
}
