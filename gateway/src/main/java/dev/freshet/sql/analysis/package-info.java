/// Settles every name, type and coercion of a statement, and says where it is wrong.
@NullMarked
package dev.freshet.sql.analysis;

import org.jspecify.annotations.NullMarked;
