/// Where the log of every module goes, and in what form.
@NullMarked
package dev.freshet.storage.log;

import org.jspecify.annotations.NullMarked;
