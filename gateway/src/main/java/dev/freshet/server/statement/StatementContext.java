package dev.freshet.server.statement;

import dev.freshet.engine.plan.Settings;
import dev.freshet.server.access.User;
import dev.freshet.server.session.Session;
import dev.freshet.sql.analysis.Locals;
import dev.freshet.storage.table.DatasetName;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// What a statement takes from its job, and from the script that it is in.
public record StatementContext(
    User user,
    String project,
    @Nullable DatasetName defaultDataset,
    Parameters parameters,
    ZoneId timeZone,
    Settings settings,
    Cancellation cancellation,
    Controls controls,
    Usage usage,
    Session session,
    Locals locals) {}
