package dev.freshet.storage.change;

/// A row that cannot be applied, and why.
///
/// @param change the index of its [TableWrite] in the request
/// @param row its index there
/// @param column the one at fault, or empty
public record BadRow(int change, int row, String column, String message) {}
