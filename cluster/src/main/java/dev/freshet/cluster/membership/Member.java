package dev.freshet.cluster.membership;

/// A running node.
///
/// @param id new at each start
/// @param address where it listens for the cluster, which outlasts a restart, as its caches do
/// @param threads the size of its compute pool
public record Member(String id, String address, Role role, int threads) {}
