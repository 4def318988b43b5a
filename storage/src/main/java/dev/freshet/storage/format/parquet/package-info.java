/// Reads Parquet files with Hardwood, and writes them with Apache's writer.
@NullMarked
package dev.freshet.storage.format.parquet;

import org.jspecify.annotations.NullMarked;
