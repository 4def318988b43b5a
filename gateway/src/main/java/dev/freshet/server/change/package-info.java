/// The one way in for rows that arrive in requests, whichever API brought them.
@NullMarked
package dev.freshet.server.change;

import org.jspecify.annotations.NullMarked;
