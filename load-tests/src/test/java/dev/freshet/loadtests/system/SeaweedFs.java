package dev.freshet.loadtests.system;

import static dev.freshet.loadtests.system.Expect.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Store;
import dev.freshet.storage.s3.TestCredentials;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/// SeaweedFS on loopback: a master, three volume servers that each hold every byte, and a filer
/// that speaks S3.
final class SeaweedFs implements AutoCloseable {
  static final String BUCKET = "lake";
  static final int COPIES = 3;

  private static final int GRPC_OFFSET = 10_000;
  private static final int LAST_PORT = 20_000;
  private static final String IDENTITIES =
      """
      {"identities": [{"name": "freshet", "actions": ["Admin"],
        "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
      """
          .formatted(TestCredentials.ACCESS_KEY, TestCredentials.SECRET_KEY);

  private final Path weed = Checkout.dataFolder().resolve("seaweedfs/bin/weed");
  private final List<Command> processes = new ArrayList<>();
  private final List<Command> volumeServers = new ArrayList<>();
  private int lastPort = ThreadLocalRandom.current().nextInt(GRPC_OFFSET, LAST_PORT - 1000);
  private final int s3Port = newPort();
  private final Path folder;

  SeaweedFs(Path folder) throws IOException {
    if (!Files.isExecutable(weed)) {
      throw new IOException(weed + " is missing; .ci/run installs it");
    }
    this.folder = folder;
    try {
      startAll();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void startAll() throws IOException {
    int masterPort = newPort();
    String master = "-master=127.0.0.1:" + masterPort;
    start(
        "master",
        masterPort,
        "-mdir=" + newFolder(),
        "-peers=none",
        "-telemetry=false",
        "-defaultReplication=002",
        "-volumeSizeLimitMB=64");
    while (volumeServers.size() < COPIES) {
      volumeServers.add(start("volume", newPort(), master, "-dir=" + newFolder(), "-max=30"));
    }
    start(
        "filer",
        newPort(),
        master,
        "-defaultStoreDir=" + newFolder(),
        "-localSocket=" + folder.resolve("filer.sock"),
        "-s3",
        "-s3.port=" + s3Port,
        "-s3.port.iceberg=0",
        "-s3.localSocket=" + folder.resolve("s3.sock"),
        "-s3.config=" + Files.writeString(folder.resolve("s3.json"), IDENTITIES));
    eventually().ignoreExceptions().until(() -> volumeServersKnown(masterPort) == COPIES);
    createBucket();
  }

  private Command start(String role, int port, String... flags) throws IOException {
    List<String> line = new ArrayList<>(List.of(weed.toString(), "-logdir=" + folder, role));
    line.addAll(List.of("-ip=127.0.0.1", "-port=" + port));
    line.addAll(List.of(flags));
    processes.add(Command.program(line));
    return processes.getLast();
  }

  private static int volumeServersKnown(int masterPort) throws IOException {
    URI status = URI.create("http://127.0.0.1:" + masterPort + "/dir/status");
    try (InputStream body = status.toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8).split("\"PublicUrl\"", -1).length - 1;
    }
  }

  private void createBucket() {
    TestCredentials.install();
    try (S3Client s3 =
        S3Client.builder().endpointOverride(endpoint()).region(Region.US_EAST_1).build()) {
      eventually().ignoreExceptions().untilAsserted(s3::listBuckets);
      s3.createBucket(request -> request.bucket(BUCKET));
    }
  }

  private Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "");
  }

  /// Each server also takes the port 10,000 higher. Both lie below those that the system hands out.
  private int newPort() throws IOException {
    while (++lastPort < LAST_PORT) {
      if (isFree(lastPort) && isFree(lastPort + GRPC_OFFSET)) {
        return lastPort;
      }
    }
    throw new IOException("No free port for SeaweedFS");
  }

  private static boolean isFree(int port) {
    try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  URI endpoint() {
    return URI.create("http://127.0.0.1:" + s3Port);
  }

  Store store(String prefix, Path cache) {
    return store(endpoint(), "s3://" + BUCKET + "/" + prefix, cache);
  }

  static Store store(URI endpoint, String url, Path cache) {
    return new Store(
        List.of(
            "--store", url, "--s3-endpoint", endpoint.toString(), "--cache-dir", cache.toString()),
        TestCredentials.ENVIRONMENT);
  }

  /// Sends SIGKILL to one of the volume servers that are left.
  void killVolumeServer() {
    volumeServers.removeFirst().kill();
  }

  @Override
  public void close() {
    processes.forEach(Command::kill);
    processes.forEach(Command::close);
  }
}
