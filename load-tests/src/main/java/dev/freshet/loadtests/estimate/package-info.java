/// Measures how often the bounds of estimates hold the exact answer.
@NullMarked
package dev.freshet.loadtests.estimate;

import org.jspecify.annotations.NullMarked;
