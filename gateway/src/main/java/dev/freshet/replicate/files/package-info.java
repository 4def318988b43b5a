/// Datastream's event files as a source.
@NullMarked
package dev.freshet.replicate.files;

import org.jspecify.annotations.NullMarked;
