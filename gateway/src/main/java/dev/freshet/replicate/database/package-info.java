/// Follows any database: backfills, whole transactions, schema changes and verification.
@NullMarked
package dev.freshet.replicate.database;

import org.jspecify.annotations.NullMarked;
