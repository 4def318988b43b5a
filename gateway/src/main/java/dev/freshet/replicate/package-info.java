/// `freshet replicate`: a client of the public APIs that keeps a copy of a database in a dataset.
/// This package holds what every kind of source shares: the user's choices and the retries.
@NullMarked
package dev.freshet.replicate;

import org.jspecify.annotations.NullMarked;
