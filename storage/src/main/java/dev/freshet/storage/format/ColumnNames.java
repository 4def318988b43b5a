package dev.freshet.storage.format;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Turns a header's cells into column names, and finds them among a table's.
public final class ColumnNames {
  private static final String GAP = "[^\\p{L}\\p{M}\\p{N}_]+";
  private static final Pattern OUTER_GAPS = Pattern.compile("^" + GAP + "|" + GAP + "$");
  private static final Pattern INNER_GAPS = Pattern.compile(GAP);
  private static final Pattern ACCENTS_AND_GAPS = Pattern.compile("[\\u0300-\\u036F_\\s]");

  private ColumnNames() {}

  /// A distinct name for each cell: `Unit price (€)` is `Unit_price`, and a second `id` is `id_2`.
  static List<String> of(List<String> header) {
    List<String> plain =
        IntStream.range(0, header.size()).mapToObj(i -> nameOf(header.get(i), i)).toList();
    Set<String> written = new HashSet<>(plain.stream().map(ColumnNames::lowerCase).toList());
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String name : plain) {
      String distinct = name;
      for (int copy = 2; !taken.add(lowerCase(distinct)); copy++) {
        distinct = written.contains(lowerCase(name + "_" + copy)) ? name : name + "_" + copy;
      }
      names.add(distinct);
    }
    return names;
  }

  private static String nameOf(String cell, int position) {
    String text = Normalizer.normalize(cell, Normalizer.Form.NFKC);
    String name = INNER_GAPS.matcher(OUTER_GAPS.matcher(text).replaceAll("")).replaceAll("_");
    if (name.isEmpty()) {
      return "column_" + (position + 1);
    }
    return Character.isDigit(name.charAt(0)) ? "_" + name : name;
  }

  /// For each cell of a header, the position of the column it names, or [CsvFile#NO_COLUMN]. Letter
  /// case does not count; nor do accents and gaps, where that leaves one column to choose.
  public static List<Integer> match(List<String> header, List<String> columns) {
    List<String> names = of(header);
    List<Integer> positions = new ArrayList<>(header.stream().map(_ -> CsvFile.NO_COLUMN).toList());
    claim(header, columns, ColumnNames::lowerCase, positions);
    claim(names, columns, ColumnNames::lowerCase, positions);
    claim(names, columns, ColumnNames::letters, positions);
    return positions;
  }

  private static void claim(
      List<String> names,
      List<String> columns,
      UnaryOperator<String> key,
      List<Integer> positions) {
    List<String> keys = columns.stream().map(key).toList();
    for (int i = 0; i < names.size(); i++) {
      if (positions.get(i) == CsvFile.NO_COLUMN) {
        String wanted = key.apply(names.get(i));
        int position = keys.indexOf(wanted);
        if (position >= 0
            && position == keys.lastIndexOf(wanted)
            && !positions.contains(position)) {
          positions.set(i, position);
        }
      }
    }
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static String letters(String name) {
    String decomposed = Normalizer.normalize(name, Normalizer.Form.NFKD);
    return lowerCase(ACCENTS_AND_GAPS.matcher(decomposed).replaceAll(""));
  }
}
