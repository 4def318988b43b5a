/// PostgreSQL as a source: its checks, types, slot and `pgoutput` stream.
@NullMarked
package dev.freshet.replicate.postgres;

import org.jspecify.annotations.NullMarked;
