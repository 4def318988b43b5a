package dev.freshet.server.statement;

import dev.freshet.engine.plan.Settings;
import dev.freshet.storage.table.DatasetName;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// What all the statements of a script share.
public record StatementContext(
    String user,
    String project,
    @Nullable DatasetName defaultDataset,
    Parameters parameters,
    ZoneId timeZone,
    Settings settings,
    Cancellation cancellation,
    Controls controls,
    Usage usage) {}
