package dev.freshet.storage.format;

import dev.freshet.storage.table.Field;
import java.util.List;

/// What a file that carries its schema says of itself: its columns, and where it can be cut.
public record FileOutline(List<Field> fields, List<FilePart> parts) {}
