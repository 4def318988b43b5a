/// The replicator's parts, in one process with a node.
@NullMarked
package dev.freshet.replicate;

import org.jspecify.annotations.NullMarked;
