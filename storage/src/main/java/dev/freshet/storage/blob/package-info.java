/// The store that holds all durable state as immutable objects, and the checksums on them.
@NullMarked
package dev.freshet.storage.blob;

import org.jspecify.annotations.NullMarked;
