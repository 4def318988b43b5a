/// The benchmark on real flights.
@NullMarked
package dev.freshet.loadtests.flights;

import org.jspecify.annotations.NullMarked;
