/// The interpreter of the procedural language. It hands each SQL statement to `server.statement`,
/// and keeps its state in a `server.session`.
@NullMarked
package dev.freshet.server.script;

import org.jspecify.annotations.NullMarked;
