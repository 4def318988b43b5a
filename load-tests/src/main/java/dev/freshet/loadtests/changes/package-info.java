/// Streams of changes to keyed tables: their speed, and what they survive.
@NullMarked
package dev.freshet.loadtests.changes;

import org.jspecify.annotations.NullMarked;
