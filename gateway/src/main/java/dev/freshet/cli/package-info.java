/// The `freshet` commands. `serve` and `demo` start a node; the rest are clients of the public
/// APIs.
@NullMarked
package dev.freshet.cli;

import org.jspecify.annotations.NullMarked;
