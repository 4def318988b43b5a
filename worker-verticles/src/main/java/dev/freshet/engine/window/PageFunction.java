package dev.freshet.engine.window;

import dev.freshet.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/// One call of a window function. It is given every page, in order.
interface PageFunction {
  /// The value for each row, on loan until the next page; or nothing yet, to be asked again.
  @Nullable Vector evaluate(Page page);

  default long retainedBytes() {
    return 0;
  }
}
