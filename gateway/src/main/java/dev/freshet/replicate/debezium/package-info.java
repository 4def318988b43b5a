/// Debezium's embedded engine, which reads a database's log. It keeps no state of its own here.
@NullMarked
package dev.freshet.replicate.debezium;

import org.jspecify.annotations.NullMarked;
