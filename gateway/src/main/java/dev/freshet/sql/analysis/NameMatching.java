package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.BoundQuery.Output;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlQuery.ByName;
import dev.freshet.sql.syntax.SqlQuery.NameMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/// Gives the inputs of a set operation BY NAME the same columns in the same order.
record NameMatching(Analysis analysis, ByName byName) {
  List<BoundQuery> align(List<BoundQuery> inputs) {
    if (inputs.stream().anyMatch(BoundQuery::valueTable)) {
      throw invalidQuery("Value tables are not allowed in a set operation by name");
    }
    List<String> names = byName.columns().isEmpty() ? implied(inputs) : listed(inputs);
    List<BoundQuery> aligned = new ArrayList<>();
    for (BoundQuery input : inputs) {
      aligned.add(select(input, names, aligned.size() + 1));
    }
    return aligned;
  }

  private List<String> implied(List<BoundQuery> inputs) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = new ArrayList<>();
    for (BoundQuery input : inputs) {
      for (Output output : input.outputs()) {
        if (output.name().isEmpty()) {
          throw invalidQuery("Anonymous columns are not allowed in a set operation by name");
        }
        var _ = find(input, output.name());
        boolean counts = byName.mode() == NameMode.FULL || Lists.same(input, inputs.getFirst());
        if (counts && seen.add(output.name())) {
          names.add(output.name());
        }
      }
    }
    if (byName.mode() == NameMode.INNER) {
      names.removeIf(name -> inputs.stream().anyMatch(input -> find(input, name).isEmpty()));
    }
    if (byName.mode() != NameMode.FULL
        && inputs.stream()
            .anyMatch(input -> names.stream().allMatch(name -> find(input, name).isEmpty()))) {
      throw invalidQuery("The queries of a set operation by name have no column in common");
    }
    return names;
  }

  private List<String> listed(List<BoundQuery> inputs) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Identifier name : byName.columns()) {
      if (!seen.add(name.text())) {
        throw invalidQuery("Duplicate column " + name + " in a set operation's list")
            .at(name.position());
      }
      if (inputs.stream().allMatch(input -> find(input, name.text()).isEmpty())) {
        throw invalidQuery("Column " + name + " is in no query of the set operation")
            .at(name.position());
      }
    }
    return Lists.map(byName.columns(), Identifier::text);
  }

  private BoundQuery select(BoundQuery input, List<String> names, int number) {
    boolean pads = byName.mode() == NameMode.FULL || (byName.mode() == NameMode.LEFT && number > 1);
    RelationBuilder rows = RelationBuilder.over(analysis, new Deferred(analysis), input);
    List<Output> outputs = new ArrayList<>();
    for (String name : names) {
      Output found = find(input, name).orElse(null);
      if (found == null && !pads) {
        throw invalidQuery("Query " + number + " of a set operation by name has no column " + name);
      }
      outputs.add(
          found == null
              ? new Output(
                  name, rows.column(name, new Literal(null, INT64)), new Typed.UntypedNull())
              : new Output(name, found.column(), found.value()));
    }
    if (byName.mode() == NameMode.STRICT && outputs.size() < input.outputs().size()) {
      throw invalidQuery(
          "Query "
              + number
              + " of a set operation by name must have only the columns "
              + String.join(", ", names));
    }
    return rows.finish(outputs, false);
  }

  private static Optional<Output> find(BoundQuery input, String name) {
    List<Output> found =
        Lists.filter(input.outputs(), output -> output.name().equalsIgnoreCase(name));
    if (found.size() > 1) {
      throw invalidQuery("Duplicate column " + name + " in a query of a set operation by name");
    }
    return found.stream().findAny();
  }
}
