package dev.freshet.server.script;

import dev.freshet.sql.syntax.Written;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Where a script is: a statement, and the CALL or EXECUTE IMMEDIATE that it is within.
///
/// @param source the procedure whose text it is in, or EXECUTE IMMEDIATE; none for the script's own
public record Place(Written statement, @Nullable String source, @Nullable Place caller) {
  public Position position() {
    return statement.statement().position();
  }

  /// This place, and then its callers.
  public List<Place> stack() {
    return Stream.iterate(this, Objects::nonNull, Place::caller).toList();
  }

  /// The failure as the client hears it, with a position in the script that it sent.
  public FreshetException locate(FreshetException failure) {
    FreshetException placed = failure.at(position());
    return caller == null
        ? placed
        : new FreshetException(placed.reason(), placed.getMessage() + " in " + source + ", called")
            .at(stack().getLast().position());
  }
}
