/// The TPC-H workload: its data and its 22 queries.
@NullMarked
package dev.freshet.loadtests.tpch;

import org.jspecify.annotations.NullMarked;
