package dev.freshet.sql.syntax;

/// One entry of an `OPTIONS(...)` list.
public record Option(Identifier name, SqlExpression value) {}
