/// Reads of one version of a table, in streams that any gateway can serve.
@NullMarked
package dev.freshet.server.readsession;

import org.jspecify.annotations.NullMarked;
