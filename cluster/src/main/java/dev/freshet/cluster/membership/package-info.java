/// Who is in the cluster: a node alone, or processes joined by Hazelcast.
@NullMarked
package dev.freshet.cluster.membership;

import org.jspecify.annotations.NullMarked;
