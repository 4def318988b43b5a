package dev.freshet.server.readsession;

import dev.freshet.storage.table.TableName;
import java.util.List;

/// What a read session reads. It is all that a gateway needs to know in order to serve one.
///
/// @param table perhaps with a partition's decorator
/// @param version the dataset's
/// @param startMillis the time at which the restriction is evaluated and partitions expire
/// @param fields the paths selected, or none for all
public record Snapshot(
    TableName table, long version, long startMillis, List<String> fields, String restriction) {}
