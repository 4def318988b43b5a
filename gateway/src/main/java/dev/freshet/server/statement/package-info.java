/// Carries out one statement: pins the catalog, plans, runs, and commits what it changes.
@NullMarked
package dev.freshet.server.statement;

import org.jspecify.annotations.NullMarked;
