/// Runs a planned query: starts its stages on the shards, hands out splits, and merges what comes
/// back into partial results and then the exact one.
@NullMarked
package dev.freshet.server.mixer;

import org.jspecify.annotations.NullMarked;
