/// What outlasts a statement, within a script or a session: variables, temporary tables and
/// functions, and an open transaction.
@NullMarked
package dev.freshet.server.session;

import org.jspecify.annotations.NullMarked;
