/// Who a caller is, and what that user may do: tokens, JWTs, roles and datasets' access lists.
@NullMarked
package dev.freshet.server.access;

import org.jspecify.annotations.NullMarked;
