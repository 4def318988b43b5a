/// BigQuery's REST API, version 2, with the jobs and results that it keeps for later requests.
@NullMarked
package dev.freshet.server.api.rest;

import org.jspecify.annotations.NullMarked;
