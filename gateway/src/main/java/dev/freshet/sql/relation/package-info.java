/// The logical plan, which analysis makes and planning rewrites.
@NullMarked
package dev.freshet.sql.relation;

import org.jspecify.annotations.NullMarked;
