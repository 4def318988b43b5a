package dev.freshet.replicate.database;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.sink.Json;
import dev.freshet.replicate.sink.RowEncoder;
import dev.freshet.replicate.sink.Sql;
import dev.freshet.replicate.sink.TargetTable;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.SourceColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Turns the text of a source's row into the values of its copy's columns.
final class Values {
  private final List<Function<String, Object>> decoders = new ArrayList<>();

  Values(Database database, Selected table, TargetTable target) {
    for (SourceColumn column : table.source().columns()) {
      String type = requireNonNull(target.column(Sql.nameFor(column.name()))).type();
      Function<String, Object> decoder = database.decoder(column);
      // A table made beforehand can keep as text, or as JSON, what the usual type cannot hold.
      if (type.equals("STRING") && !column.type().equals("BYTES")) {
        decoders.add(text -> text);
      } else if (type.equals("JSON") && column.type().startsWith("ARRAY")) {
        decoders.add(decoder.andThen(Json::text));
      } else {
        decoders.add(decoder);
      }
    }
  }

  @Nullable Object of(int column, @Nullable Object logged) {
    if (logged instanceof String text) {
      return decoders.get(column).apply(text);
    }
    return logged == null ? null : RowEncoder.UNCHANGED;
  }
}
