/// Times any workload on Freshet and DuckDB in one run, and reports the ratios.
@NullMarked
package dev.freshet.loadtests.benchmark;

import org.jspecify.annotations.NullMarked;
