/// The JSON that the APIs share: requests, schemas and values.
@NullMarked
package dev.freshet.server.json;

import org.jspecify.annotations.NullMarked;
