/// The rows of queries that clients fetch later, as tables of a hidden dataset that expire.
@NullMarked
package dev.freshet.server.result;

import org.jspecify.annotations.NullMarked;
