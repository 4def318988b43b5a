/// Which node a piece of work belongs to.
@NullMarked
package dev.freshet.cluster.placement;

import org.jspecify.annotations.NullMarked;
