/// Many small queries over many WebSockets, at a fixed arrival rate.
@NullMarked
package dev.freshet.loadtests.gateway;

import org.jspecify.annotations.NullMarked;
