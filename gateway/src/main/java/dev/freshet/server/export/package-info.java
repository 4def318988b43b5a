/// Extract jobs and EXPORT DATA: from their options to files at their URIs.
@NullMarked
package dev.freshet.server.export;

import org.jspecify.annotations.NullMarked;
