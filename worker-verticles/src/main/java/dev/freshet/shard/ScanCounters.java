package dev.freshet.shard;

import java.util.concurrent.atomic.LongAdder;

/// What a node has read since it started.
record ScanCounters(LongAdder splits, LongAdder rows) {}
