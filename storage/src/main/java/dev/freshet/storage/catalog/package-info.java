/// Datasets and what is in them, as decided by each dataset's commit log.
@NullMarked
package dev.freshet.storage.catalog;

import org.jspecify.annotations.NullMarked;
