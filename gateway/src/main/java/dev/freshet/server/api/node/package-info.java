/// What a node serves about itself: health, metrics, its cluster, its functions, and the console.
@NullMarked
package dev.freshet.server.api.node;

import org.jspecify.annotations.NullMarked;
