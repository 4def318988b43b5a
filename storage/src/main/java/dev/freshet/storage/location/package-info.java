/// The places outside the store that loads may read and exports may write, and nothing else.
@NullMarked
package dev.freshet.storage.location;

import org.jspecify.annotations.NullMarked;
