package dev.freshet.sql.relation;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.storage.table.Field;
import java.util.List;

/// An analyzed query: `outputs` are columns of `root`, perhaps repeated, and `fields` name them.
///
/// Rows are in order if `root` is a sort, or projections and limits over one.
public record Query(Relation root, List<Column> outputs, List<Field> fields, ColumnIds ids) {}
