/// The owner of a dataset, which commits requests' rows in groups, and the line that gateways have
/// to it.
@NullMarked
package dev.freshet.shard.owner;

import org.jspecify.annotations.NullMarked;
