/// The web-analytics benchmark: its generated page views and its queries.
@NullMarked
package dev.freshet.loadtests.web;

import org.jspecify.annotations.NullMarked;
