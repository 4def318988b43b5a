/// The table that a load, a query or a copy writes to, and the rules for writing to it.
@NullMarked
package dev.freshet.server.destination;

import org.jspecify.annotations.NullMarked;
