/// Rows as the Storage API carries them: protocol buffers and Arrow.
@NullMarked
package dev.freshet.server.api.grpc.rows;

import org.jspecify.annotations.NullMarked;
