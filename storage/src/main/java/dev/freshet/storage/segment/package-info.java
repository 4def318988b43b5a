/// Segments: immutable files of encoded, checksummed row groups, with their writer and readers.
@NullMarked
package dev.freshet.storage.segment;

import org.jspecify.annotations.NullMarked;
