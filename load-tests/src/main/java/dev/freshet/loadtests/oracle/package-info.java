/// DuckDB as the source of right answers, and the comparison with them.
@NullMarked
package dev.freshet.loadtests.oracle;

import org.jspecify.annotations.NullMarked;
