package dev.freshet.sql.relation;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Settings;

/// What a query is planned for: its clock and zone, how many shards run it, and how.
public record Target(Environment environment, int shards, Settings settings) {}
