/// Keeps tables quick to read and the store small: compaction, re-partitioning, expiry, and when to
/// clean up. Each step is an ordinary commit, so none needs a record of its own to resume.
@NullMarked
package dev.freshet.storage.upkeep;

import org.jspecify.annotations.NullMarked;
