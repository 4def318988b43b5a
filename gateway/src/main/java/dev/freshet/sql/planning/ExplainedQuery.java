package dev.freshet.sql.planning;

import java.util.List;

/// A plan, and the lines of text that describe each of its stages.
public record ExplainedQuery(PlannedQuery query, List<List<String>> stages) {}
