/// `freshet replicate` against real databases, as processes.
@NullMarked
package dev.freshet.loadtests.replicate;

import org.jspecify.annotations.NullMarked;
