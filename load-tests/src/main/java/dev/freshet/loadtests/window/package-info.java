/// The benchmark of window functions.
@NullMarked
package dev.freshet.loadtests.window;

import org.jspecify.annotations.NullMarked;
