/// Real Freshet processes, started with the launcher: commands, servers and clusters.
@NullMarked
package dev.freshet.loadtests.process;

import org.jspecify.annotations.NullMarked;
