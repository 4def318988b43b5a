/// Input just past each of a server's limits, and what the server makes of it.
@NullMarked
package dev.freshet.loadtests.limit;

import org.jspecify.annotations.NullMarked;
