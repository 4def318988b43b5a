/// INFORMATION_SCHEMA and `__TABLES__`: the catalog and the job history as rows, and definitions as
/// SQL text.
@NullMarked
package dev.freshet.server.information;

import org.jspecify.annotations.NullMarked;
