/// The records of jobs: their stored form, their bounds, and how gateways share them.
@NullMarked
package dev.freshet.server.history;

import org.jspecify.annotations.NullMarked;
