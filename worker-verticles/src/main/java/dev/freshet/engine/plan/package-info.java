/// What a shard accepts: stages of resolved expressions over column positions, and their codec.
@NullMarked
package dev.freshet.engine.plan;

import org.jspecify.annotations.NullMarked;
