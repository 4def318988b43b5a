package dev.freshet.cluster.membership;

import dev.freshet.storage.error.FreshetException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/// The port on which a node takes plans and rows from the others.
///
/// @param port 0 for any free one
/// @param tls absent for plain TCP
public record BusOptions(int port, @Nullable Tls tls) {
  public static final BusOptions PLAIN = new BusOptions(0, null);

  /// The texts of PEM files. Each end of a connection shows its certificate to the other.
  public record Tls(String certificate, String key, String authority) {
    private void applyTo(EventBusOptions bus) {
      var own =
          new PemKeyCertOptions()
              .setCertValue(Buffer.buffer(certificate))
              .setKeyValue(Buffer.buffer(key));
      var trusted = new PemTrustOptions().addCertValue(Buffer.buffer(authority));
      requireFit(own, trusted);
      bus.setSsl(true)
          .setKeyCertOptions(own)
          .setTrustOptions(trusted)
          .setTrustAll(false) // The bus's default is to trust any server.
          .setClientAuth(ClientAuth.REQUIRED)
          .setEnabledSecureTransportProtocols(Set.of("TLSv1.3"));
    }

    /// Otherwise the only sign of an unfit certificate would be that no node answers.
    private static void requireFit(PemKeyCertOptions own, PemTrustOptions trusted) {
      Vertx reader = Vertx.vertx(EventLoops.serving(1));
      try {
        KeyStore keys = own.loadKeyStore(reader);
        X509Certificate[] chain =
            Stream.of(keys.getCertificateChain(keys.aliases().nextElement()))
                .map(X509Certificate.class::cast)
                .toArray(X509Certificate[]::new);
        var judge = (X509TrustManager) trusted.getTrustManagerFactory(reader).getTrustManagers()[0];
        judge.checkClientTrusted(chain, "UNKNOWN"); // TLS 1.3 names no key exchange.
        judge.checkServerTrusted(chain, "UNKNOWN");
      } catch (Exception e) {
        throw FreshetException.invalid(
            "Cannot use the bus's certificate, key and authority: " + e.getMessage());
      } finally {
        var _ = reader.close();
      }
    }

    @Override
    public String toString() {
      return "Tls"; // The key stays out of messages.
    }
  }

  void applyTo(EventBusOptions bus, String address) {
    bus.setHost(address).setClusterPublicHost(address).setPort(port);
    if (tls != null) {
      tls.applyTo(bus);
    }
  }
}
