/// Rows that a query keeps on local disk for want of memory.
@NullMarked
package dev.freshet.storage.spill;

import org.jspecify.annotations.NullMarked;
