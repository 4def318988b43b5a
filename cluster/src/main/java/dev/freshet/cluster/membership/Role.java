package dev.freshet.cluster.membership;

/// What a node does.
public enum Role {
  ALL,
  GATEWAY,
  WORKER;

  public boolean servesClients() {
    return this != WORKER;
  }

  public boolean runsShard() {
    return this != GATEWAY;
  }
}
