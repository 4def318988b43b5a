/// What a replicator needs of a database: its tables, snapshots of them, and its log.
@NullMarked
package dev.freshet.replicate.source;

import org.jspecify.annotations.NullMarked;
