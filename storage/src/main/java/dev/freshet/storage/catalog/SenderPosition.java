package dev.freshet.storage.catalog;

/// How far a sender of changes has got, committed together with its rows.
///
/// @param epoch a sender that takes over raises it, and the one before can then commit nothing
/// @param position whatever the sender needs in order to resume
/// @param hold whether it may yet send old changes, so that the dataset must keep its tombstones
public record SenderPosition(long epoch, String position, boolean hold) {}
