/// The one path from any API to an answer: a script in, a stream of events out.
@NullMarked
package dev.freshet.server.job;

import org.jspecify.annotations.NullMarked;
