/// Tables that find rows by key, a batch at a time: for grouping, joining and filtering.
@NullMarked
package dev.freshet.engine.hash;

import org.jspecify.annotations.NullMarked;
