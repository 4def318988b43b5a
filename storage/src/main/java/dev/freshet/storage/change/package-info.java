/// Rows that arrive in requests: what a request holds, its checks, and merging it on write.
@NullMarked
package dev.freshet.storage.change;

import org.jspecify.annotations.NullMarked;
