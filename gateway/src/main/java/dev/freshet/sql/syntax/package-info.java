/// GoogleSQL text to a syntax tree, with positions and unescaped literals. [SqlParser] is the way
/// in. Nothing here knows what a name refers to or what type a value has.
@NullMarked
package dev.freshet.sql.syntax;

import org.jspecify.annotations.NullMarked;
