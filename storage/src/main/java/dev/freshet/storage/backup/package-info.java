/// Whole stores: checking one, and copying one to a backup and back, while nodes serve it.
@NullMarked
package dev.freshet.storage.backup;

import org.jspecify.annotations.NullMarked;
