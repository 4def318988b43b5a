package dev.freshet.cluster.membership;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.NetworkConfig;
import java.util.Map;

/// Configures Hazelcast to talk only to the nodes it was told of, and to hold very little.
final class HazelcastSettings {
  private static final Map<String, String> PROPERTIES =
      Map.ofEntries(
          Map.entry("hazelcast.phone.home.enabled", "false"),
          Map.entry("hazelcast.socket.bind.any", "false"),
          Map.entry("hazelcast.logging.type", "slf4j"),
          // A frozen node is given up after 5 s, and taken back soon after it wakes.
          Map.entry("hazelcast.heartbeat.interval.seconds", "1"),
          Map.entry("hazelcast.max.no.heartbeat.seconds", "5"),
          Map.entry("hazelcast.merge.first.run.delay.seconds", "5"),
          Map.entry("hazelcast.merge.next.run.delay.seconds", "5"),
          // It holds only addresses, so joining need not wait to batch up moves of data.
          Map.entry("hazelcast.wait.seconds.before.join", "0"),
          Map.entry("hazelcast.partition.count", "23"),
          Map.entry("hazelcast.operation.thread.count", "2"),
          Map.entry("hazelcast.io.thread.count", "1"));

  private HazelcastSettings() {}

  /// The settings of a node that listens on the IP address `address`.
  static Config of(String address, ClusterOptions options) {
    Config config = new Config().setClusterName("freshet");
    PROPERTIES.forEach(config::setProperty);
    config.getMetricsConfig().setEnabled(false);
    PlainValues.replaceJavaSerialization(config.getSerializationConfig());

    // Several nodes may be lost at once, and the survivors must still find each other.
    config.getMapConfig("default").setBackupCount(MapConfig.MAX_BACKUP_COUNT);
    config.getMultiMapConfig("default").setBackupCount(MapConfig.MAX_BACKUP_COUNT);

    NetworkConfig network = config.getNetworkConfig();
    network.setPort(options.port()).setPortAutoIncrement(false);
    network.getInterfaces().setEnabled(true).addInterface(address);

    JoinConfig join = network.getJoin();
    join.getMulticastConfig().setEnabled(false);
    join.getAutoDetectionConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(true).setMembers(options.join());
    // With no member named, Hazelcast would try the neighbouring ports of this host.
    String host = address.contains(":") ? "[" + address + "]" : address;
    join.getTcpIpConfig().addMember(host + ":" + options.port());
    return config;
  }
}
