/// What every route shares: who may call, how large a request may be, and how it is answered.
@NullMarked
package dev.freshet.server.api.http;

import org.jspecify.annotations.NullMarked;
