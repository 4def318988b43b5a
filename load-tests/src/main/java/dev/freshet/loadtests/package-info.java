/// The commands of `load-tests/run`. Everything below them sees Freshet only from outside.
@NullMarked
package dev.freshet.loadtests;

import org.jspecify.annotations.NullMarked;
