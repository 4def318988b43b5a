package dev.freshet.cli;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.cluster.membership.BusOptions;
import dev.freshet.cluster.membership.ClusterOptions;
import dev.freshet.cluster.membership.Role;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags that make a node part of a cluster.
final class ClusterFlags {
  private static final int DEFAULT_PORT = 5701;

  @Option(
      names = "--cluster-port",
      paramLabel = "PORT",
      description = "Be part of a cluster, on this port. Default with --join: 5701.")
  @Nullable Integer port;

  @Option(
      names = "--join",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "The cluster ports of other nodes, which use the same store.")
  List<String> join = new ArrayList<>();

  @Option(
      names = "--role",
      paramLabel = "all|gateway|worker",
      description = "What this node does in a cluster. Default: all.")
  Role role = Role.ALL;

  @Option(
      names = "--cluster-host",
      paramLabel = "HOST",
      description = "Where it listens for other nodes, and they reach it. Default: --host.")
  @Nullable String host;

  @Option(
      names = "--bus-port",
      paramLabel = "PORT",
      description = "Where other nodes send it plans and rows. Default: any free port.")
  int busPort;

  @Option(
      names = "--bus-cert",
      paramLabel = "FILE.pem",
      description = "This node's certificate, for mutual TLS on that port.")
  @Nullable Path certificate;

  @Option(names = "--bus-key", paramLabel = "FILE.pem", description = "Its private key.")
  @Nullable Path key;

  @Option(
      names = "--bus-ca",
      paramLabel = "FILE.pem",
      description = "The authority that signs the nodes' certificates, and no others.")
  @Nullable Path authority;

  @Option(
      names = "--no-bus-tls",
      description = "Off loopback, let whoever reaches that port read and write all data.")
  boolean noTls;

  /// Null for a node alone.
  @Nullable ClusterOptions options(String clientsHost, int threads) {
    BusOptions bus = new BusOptions(ServerFlags.checkPort("--bus-port", busPort), tls());
    if (port == null && join.isEmpty()) {
      requireCluster("--role", role != Role.ALL);
      requireCluster("--cluster-host", host != null);
      requireCluster("Each --bus flag", !bus.equals(BusOptions.PLAIN));
      return null;
    }
    int ownPort = ServerFlags.checkPort("--cluster-port", requireNonNullElse(port, DEFAULT_PORT));
    String ownHost = requireNonNullElse(host, clientsHost);
    if (bus.tls() == null && !noTls && isOnNetwork(ownHost)) {
      throw FreshetException.invalid(
          "Whoever reaches the bus on %s could read and write all data.".formatted(ownHost)
              + " Give --bus-cert, --bus-key and --bus-ca, or accept that with --no-bus-tls");
    }
    return new ClusterOptions(ownHost, ownPort, join, role, threads, bus);
  }

  private static boolean isOnNetwork(String host) {
    try {
      return !InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException _) {
      throw FreshetException.invalid("Cannot listen on " + host + ": unknown host");
    }
  }

  private static void requireCluster(String flag, boolean given) {
    if (given) {
      throw FreshetException.invalid(flag + " needs a cluster: give --cluster-port and --join");
    }
  }

  private BusOptions.@Nullable Tls tls() {
    if (certificate == null && key == null && authority == null) {
      return null;
    }
    if (certificate == null || key == null || authority == null) {
      throw FreshetException.invalid("Give all of --bus-cert, --bus-key and --bus-ca, or none");
    }
    return new BusOptions.Tls(read(certificate), read(key), read(authority));
  }

  private static String read(Path file) {
    try {
      return Inputs.sql(Inputs.open(file), file.toString());
    } catch (IOException e) {
      throw Inputs.unreadable(file, e);
    }
  }
}
