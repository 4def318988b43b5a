import com.google.googlejavaformat.java.Main;

/// Runs google-java-format, which takes files and not folders, over every module's sources.
///
/// Arguments: the repository's root, then `check` or `apply`.
void main(String[] arguments) throws Exception {
  Path root = Path.of(arguments[0]);
  List<String> command =
      new ArrayList<>(
          arguments[1].equals("apply")
              ? List.of("--replace")
              : List.of("--dry-run", "--set-exit-if-changed"));
  PathMatcher sources = root.getFileSystem().getPathMatcher("glob:{config,*/src}/**.java");
  try (Stream<Path> files = Files.walk(root)) {
    files
        .filter(file -> sources.matches(root.relativize(file)))
        .forEach(file -> command.add(file.toString()));
  }
  Main formatter =
      new Main(new PrintWriter(System.out, true), new PrintWriter(System.err, true), System.in);
  if (formatter.format(command.toArray(String[]::new)) != 0) {
    IO.println("The files above need formatting: mvn -N validate -Dformat=apply");
    System.exit(1);
  }
}
