package dev.freshet.cluster.membership;

/// A running node. Its id is new at each start, and `threads` is the size of its compute pool.
public record Member(String id, Role role, int threads) {}
