/// What commands print: results in each format, and what redraws in place on a terminal.
@NullMarked
package dev.freshet.cli.display;

import org.jspecify.annotations.NullMarked;
