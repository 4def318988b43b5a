/// The account of the memory that queries keep.
@NullMarked
package dev.freshet.storage.memory;

import org.jspecify.annotations.NullMarked;
