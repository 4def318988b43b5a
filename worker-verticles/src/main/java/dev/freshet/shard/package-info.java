/// A node's part in queries: the shard verticle, the lanes that it runs, and what it and the mixer
/// tell each other.
@NullMarked
package dev.freshet.shard;

import org.jspecify.annotations.NullMarked;
