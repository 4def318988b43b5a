/// Queries against a cluster whose workers are killed, frozen and restarted.
@NullMarked
package dev.freshet.loadtests.fault;

import org.jspecify.annotations.NullMarked;
