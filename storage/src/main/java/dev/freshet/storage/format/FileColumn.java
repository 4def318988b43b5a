package dev.freshet.storage.format;

import dev.freshet.storage.table.Field;

/// A column to fill, and how the files spell its values.
public record FileColumn(Field field, Notation notation) {}
