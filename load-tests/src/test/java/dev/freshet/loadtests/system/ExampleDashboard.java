package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.freshet.loadtests.process.Checkout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/// The built example dashboard, served from an origin of its own.
final class ExampleDashboard implements AutoCloseable {
  private final HttpServer files;

  ExampleDashboard() {
    Path built = Checkout.root().resolve("web-console/target/dashboard").toAbsolutePath();
    assertThat(built).as("The dashboard, which web-console's build makes").exists();
    files =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            built,
            SimpleFileServer.OutputLevel.NONE);
    files.start();
  }

  String origin() {
    return "http://127.0.0.1:" + files.getAddress().getPort();
  }

  @Override
  public void close() {
    files.stop(0);
  }
}
