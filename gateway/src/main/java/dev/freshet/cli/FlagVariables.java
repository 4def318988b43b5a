package dev.freshet.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/// Takes each flag that a command line lacks from the environment: `--spill-dir` from
/// `FRESHET_SPILL_DIR`. Picocli's own defaults could give a repeatable flag only one value.
final class FlagVariables {
  private final Map<String, String> environment;
  private final Map<ArgSpec, String> used = new HashMap<>();

  FlagVariables(Map<String, String> environment) {
    this.environment = environment;
  }

  /// The arguments, with the environment's flags just after the command's name.
  String[] addTo(CommandLine root, String... arguments) {
    CommandLine command = root;
    int named = 0;
    while (named < arguments.length && command.getSubcommands().containsKey(arguments[named])) {
      command = command.getSubcommands().getOrDefault(arguments[named++], command);
    }
    List<String> given =
        Stream.of(arguments)
            .takeWhile(argument -> !argument.equals("--"))
            .map(argument -> argument.split("=", 2)[0])
            .toList();
    List<String> all = new ArrayList<>(List.of(arguments));
    for (OptionSpec option : command.getCommandSpec().options()) {
      String flag = option.longestName();
      String variable = "FRESHET_" + flag.substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
      String value = environment.getOrDefault(variable, "");
      boolean isSetting = !option.usageHelp() && !option.versionHelp();
      if (isSetting && !value.isBlank() && Stream.of(option.names()).noneMatch(given::contains)) {
        used.put(option, variable);
        all.addAll(named, values(option, value).stream().map(one -> flag + "=" + one).toList());
      }
    }
    return all.toArray(String[]::new);
  }

  /// The variable that gave this flag, if one did.
  @Nullable String sourceOf(@Nullable ArgSpec flag) {
    return flag == null ? null : used.get(flag);
  }

  private static List<String> values(OptionSpec option, String value) {
    if (option.typeInfo().isBoolean()) {
      return List.of(Map.of("1", "true", "0", "false").getOrDefault(value, value));
    }
    return option.isMultiValue() ? splitOutsideParentheses(value) : List.of(value);
  }

  /// A value may be an expression, with commas of its own.
  private static List<String> splitOutsideParentheses(String list) {
    List<String> values = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      char next = list.charAt(i);
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (next == ',' && depth == 0) {
        values.add(list.substring(start, i));
        start = i + 1;
      }
    }
    values.add(list.substring(start));
    return values.stream().map(String::strip).filter(value -> !value.isEmpty()).toList();
  }
}
