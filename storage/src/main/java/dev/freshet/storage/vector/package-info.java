/// Columns of values in primitive arrays, and the one equality, order and hash of each type.
///
/// A vector is a view. Its arrays may be longer than its size, shared with other vectors, and on
/// loan from a [dev.freshet.storage.vector.Scratch]: nobody writes to a vector that they were
/// given, and whoever keeps one past the call that brought it makes a copy.
@NullMarked
package dev.freshet.storage.vector;

import org.jspecify.annotations.NullMarked;
