/// Clients of a server's public routes, on the JDK's own HTTP and WebSocket clients.
@NullMarked
package dev.freshet.loadtests.client;

import org.jspecify.annotations.NullMarked;
