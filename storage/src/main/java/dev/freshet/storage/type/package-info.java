/// GoogleSQL's types, and their values one at a time: boxed, and as text.
@NullMarked
package dev.freshet.storage.type;

import org.jspecify.annotations.NullMarked;
