/// The streams that writers create: their offsets, and the rows that wait for a commit.
@NullMarked
package dev.freshet.server.writestream;

import org.jspecify.annotations.NullMarked;
