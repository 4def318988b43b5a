package dev.freshet.cluster.exchange;

/// One end of an exchange: a lane of a stage, on a node.
public record Endpoint(String query, int exchange, String node, int stage, int lane) {}
