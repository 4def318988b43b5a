/// MySQL and MariaDB as a source: their checks, types and binary log.
@NullMarked
package dev.freshet.replicate.mysql;

import org.jspecify.annotations.NullMarked;
