/// Reads and writes Avro: its container files, and its schemas and rows alone.
@NullMarked
package dev.freshet.storage.format.avro;

import org.jspecify.annotations.NullMarked;
