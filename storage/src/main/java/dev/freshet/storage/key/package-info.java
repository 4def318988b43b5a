/// The key index, which finds a key's rows in a table's files. It is a cache, kept off the heap.
@NullMarked
package dev.freshet.storage.key;

import org.jspecify.annotations.NullMarked;
