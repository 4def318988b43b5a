/// The operators, casts and scalar functions. [ScalarFunctions] is the way in.
///
/// Each is one [Declaration], in a class named `…Functions`, from which come its overloads, its
/// entry in the reference and a test of its example. The common ones have kernels that loop over
/// primitive arrays, look for overflow once a batch, and go row by row only if it may have
/// happened. The others are written over boxed values, as a [RowFunction].
@NullMarked
package dev.freshet.engine.function.scalar;

import org.jspecify.annotations.NullMarked;
