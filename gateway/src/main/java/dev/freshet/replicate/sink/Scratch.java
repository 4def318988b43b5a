package dev.freshet.replicate.sink;

import java.util.regex.Pattern;

/// Names the tables in which a stream builds a copy aside. A name has the claim's epoch, so a
/// replicator that has been fenced off cannot publish its successor's unfinished work.
public final class Scratch {
  private static final Pattern PREFIX = Pattern.compile("^_copy_[0-9a-f]{8}_\\d+_");

  private Scratch() {}

  /// Makes an empty table like `table`, and gives its name.
  public static String createLike(Sender sender, String table) {
    String name = prefix(sender) + sender.epoch() + "_" + table;
    sender
        .warehouse()
        .query("CREATE OR REPLACE TABLE " + Sql.name(name) + " LIKE " + Sql.name(table));
    return name;
  }

  public static void dropAll(Sender sender) {
    for (String table : sender.warehouse().creationTimes().keySet()) {
      if (table.startsWith(prefix(sender))) {
        sender.warehouse().query("DROP TABLE IF EXISTS " + Sql.name(table));
      }
    }
  }

  /// The table that a scratch table stands for; any other stands for itself.
  static String tableFor(String name) {
    return PREFIX.matcher(name).replaceFirst("");
  }

  private static String prefix(Sender sender) {
    return "_copy_" + sender.state().id() + "_";
  }
}
