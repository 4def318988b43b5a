package dev.freshet.server.statement;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/// A script's parameters, named or positional. Names are in lower case.
public record Parameters(Map<String, Literal> named, List<Literal> positional) {
  /// A parameter as a client sent it, not yet read. A positional one has the empty name.
  public record Given(String name, Supplier<Literal> reader) {}

  /// Reads each parameter, and names the one that is wrong.
  public static Parameters read(List<Given> parameters) {
    Map<String, Literal> named = new HashMap<>();
    List<Literal> positional = new ArrayList<>();
    for (Given given : parameters) {
      String name = given.name();
      if (name.isEmpty()) {
        positional.add(read(given, Integer.toString(positional.size() + 1)));
      } else if (named.put(name.toLowerCase(Locale.ROOT), read(given, "@" + name)) != null) {
        throw FreshetException.invalid("Duplicate query parameter @" + name);
      }
    }
    if (!named.isEmpty() && !positional.isEmpty()) {
      throw FreshetException.invalid("Query parameters must be all named or all positional");
    }
    return new Parameters(named, positional);
  }

  private static Literal read(Given given, String label) {
    try {
      return given.reader().get();
    } catch (FreshetException wrong) {
      // The mistake is not in the script, so it has no position there.
      Reason reason = wrong.reason() == Reason.INVALID_QUERY ? Reason.INVALID : wrong.reason();
      throw new FreshetException(reason, "Query parameter " + label + ": " + wrong.getMessage());
    }
  }
}
