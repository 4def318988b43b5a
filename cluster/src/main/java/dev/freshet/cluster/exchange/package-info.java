/// Messages between nodes over the event bus, and streams of batches under credit.
@NullMarked
package dev.freshet.cluster.exchange;

import org.jspecify.annotations.NullMarked;
