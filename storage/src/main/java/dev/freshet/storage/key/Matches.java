package dev.freshet.storage.key;

import it.unimi.dsi.fastutil.longs.LongArrayList;

/// The stored rows and tombstones of some keys. Those of key `i` are at `starts[i]` up to `starts[i
/// + 1]`.
///
/// @param ranks of their sequence numbers; see [Sequences#rank]
public record Matches(int[] starts, LongArrayList addresses, LongArrayList ranks) {}
