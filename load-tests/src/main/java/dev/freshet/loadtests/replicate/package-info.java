/// Real source databases and replicators: kills under load, and the speed of `freshet replicate`.
@NullMarked
package dev.freshet.loadtests.replicate;

import org.jspecify.annotations.NullMarked;
