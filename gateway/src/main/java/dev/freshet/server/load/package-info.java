/// Load jobs: everything within BigQuery's `configuration.load`, from an upload to one commit.
@NullMarked
package dev.freshet.server.load;

import org.jspecify.annotations.NullMarked;
