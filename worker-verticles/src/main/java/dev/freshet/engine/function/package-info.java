/// How functions are declared and called. The functions themselves are in the packages below.
@NullMarked
package dev.freshet.engine.function;

import org.jspecify.annotations.NullMarked;
