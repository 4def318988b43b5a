package dev.freshet.replicate.source;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// A connection to a source, for one stream.
public interface Database extends AutoCloseable {
  /// Opens connections. `slot` names what the stream keeps at the source.
  interface Connector {
    Database connect(String slot) throws SQLException;
  }

  /// The schema whose tables keep their bare names.
  String defaultSchema();

  /// Tells this server's log from another's.
  String server() throws SQLException;

  List<SourceTable> tables() throws SQLException;

  /// What the server or the user lacks, each with its remedy.
  List<String> lacks() throws SQLException;

  /// The same for one table.
  ///
  /// @param isLog whether its copy keeps every change, and so needs whole old rows
  List<String> lacks(SourceTable table, boolean isLog) throws SQLException;

  /// What a user should know of how a table is copied.
  List<String> cautions(SourceTable table) throws SQLException;

  /// Has the log carry these tables' changes from now on.
  void publish(List<SourceTable> tables) throws SQLException;

  /// Has the source keep its log from now on, and gives the position.
  long startLog() throws SQLException;

  /// Why the log can no longer be read from a position, if so.
  Optional<String> lossAt(long position) throws SQLException;

  /// Whether the log of a table can be read from before its last ALTER.
  boolean readsAcrossAlters();

  ChangeLog log(long from, List<SourceTable> tables) throws SQLException;

  /// The end of the log.
  long head() throws SQLException;

  /// The bytes of log from a position on, or those that the source keeps for the stream.
  long retainedBytes(long position) throws SQLException;

  String describe(long position);

  Snapshot snapshot(List<SourceTable> tables) throws SQLException;

  /// A query that gives a table's values as the same text as the log does.
  String select(SourceTable table);

  long estimateRows(SourceTable table) throws SQLException;

  /// Turns a column's text into what the bulk endpoint takes for its type.
  Function<String, Object> decoder(SourceColumn column);

  /// Removes what the stream keeps at the source.
  void remove() throws SQLException;

  @Override
  void close();
}
