/// Datasets, tables and views as the REST API's JSON resources, and the rules for changing them.
@NullMarked
package dev.freshet.server.resource;

import org.jspecify.annotations.NullMarked;
