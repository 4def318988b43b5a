/// A client of the public HTTP APIs: streamed queries, and loads by upload.
@NullMarked
package dev.freshet.cli.client;

import org.jspecify.annotations.NullMarked;
