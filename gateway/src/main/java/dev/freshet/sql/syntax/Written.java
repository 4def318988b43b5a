package dev.freshet.sql.syntax;

/// A statement of a script, with its own text.
public record Written(Statement statement, String text) {}
