/// What datasets, tables and views are, as values: names, columns, partitioning and files.
@NullMarked
package dev.freshet.storage.table;

import org.jspecify.annotations.NullMarked;
