/// Writes rows to the store as users' files: CSV, JSON Lines, Parquet and Avro.
@NullMarked
package dev.freshet.storage.export;

import org.jspecify.annotations.NullMarked;
