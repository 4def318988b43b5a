/// A steady mix of work on one server, and whether what the server holds stays flat under it.
@NullMarked
package dev.freshet.loadtests.soak;

import org.jspecify.annotations.NullMarked;
