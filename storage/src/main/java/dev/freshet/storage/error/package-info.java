/// The one exception that users see, and BigQuery's reasons for it.
@NullMarked
package dev.freshet.storage.error;

import org.jspecify.annotations.NullMarked;
