package dev.freshet.loadtests.gateway;

/// A query and its right answer, as JSON that the client need neither build nor parse.
///
/// @param fields those of a `query` message, but for `type` and `id`
/// @param rows the `rows` of its one `rows` frame
/// @param rowsScanned the least that it may scan: fewer would mean that it was not computed
record Question(String fields, String rows, long rowsScanned) {
  static final Question SELECT_ONE = new Question("\"sql\":\"SELECT 1\"", "[[\"1\"]]", 0);
}
