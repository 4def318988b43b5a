package dev.freshet.storage.export;

import dev.freshet.storage.format.Compression;
import dev.freshet.storage.format.FileFormat;

/// How exported files are written.
///
/// @param escapesFormulas whether CSV text that a spreadsheet would run gets an apostrophe
/// @param avroTimes whether Avro's DATE and TIME are logical types, or strings
public record ExportOptions(
    FileFormat format,
    Compression compression,
    boolean header,
    char delimiter,
    boolean escapesFormulas,
    boolean avroTimes) {}
