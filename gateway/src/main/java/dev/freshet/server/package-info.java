/// A node: its store, its runtime and its one port, put together.
@NullMarked
package dev.freshet.server;

import org.jspecify.annotations.NullMarked;
