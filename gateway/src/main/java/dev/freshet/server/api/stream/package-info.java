/// The streaming protocol, over a WebSocket and as JSON Lines over HTTP.
@NullMarked
package dev.freshet.server.api.stream;

import org.jspecify.annotations.NullMarked;
