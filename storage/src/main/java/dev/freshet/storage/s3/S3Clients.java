package dev.freshet.storage.s3;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import javax.xml.stream.XMLStreamException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// Configures the SDK's client: where it connects, and how long it tries.
final class S3Clients {
  static final int MAX_ATTEMPTS = 8;

  private static final int MAX_CONNECTIONS = 128;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  /// How long a call tries.
  ///
  /// @param silence ends an attempt in which no byte moves for this long
  /// @param longestPause the most between two attempts; the first pause is up to a 32nd of it
  /// @param call ends all attempts, and so also a body that trickles
  record Patience(Duration silence, Duration longestPause, Duration call) {
    static final Patience DEFAULT =
        new Patience(Duration.ofSeconds(30), Duration.ofSeconds(5), Duration.ofMinutes(2));
  }

  private S3Clients() {}

  static S3Client create(S3Options options, Patience patience) {
    S3ClientBuilder builder =
        S3Client.builder()
            .region(region(options))
            .forcePathStyle(requireNonNullElse(options.pathStyle(), hasOwnEndpoint(options)))
            // Many compatible servers lack trailing checksums. Stored objects carry their own.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .maxConnections(MAX_CONNECTIONS)
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(patience.silence()))
            .overrideConfiguration(
                client -> client.retryStrategy(retries(patience)).apiCallTimeout(patience.call()));
    if (options.endpoint() != null) {
      builder.endpointOverride(options.endpoint());
    }
    return builder.build();
  }

  /// Adds two cases to the SDK's. S3 answers 409 to a conditional write that overlaps another, and
  /// a listing that breaks off shows as bad XML.
  private static RetryStrategy retries(Patience patience) {
    Duration longest = patience.longestPause();
    BackoffStrategy pauses = BackoffStrategy.exponentialDelay(longest.dividedBy(32), longest);
    return AwsRetryStrategy.standardRetryStrategy().toBuilder()
        .maxAttempts(MAX_ATTEMPTS)
        .backoffStrategy(pauses)
        .throttlingBackoffStrategy(pauses)
        .circuitBreakerEnabled(false)
        .retryOnException(e -> e instanceof S3Exception s3 && s3.statusCode() == HTTP_CONFLICT)
        .retryOnExceptionOrCauseInstanceOf(XMLStreamException.class)
        .build();
  }

  /// Unlike the SDK's own chain, this reads the AWS CLI's variable, and asks no metadata service.
  private static Region region(S3Options options) {
    if (options.region() != null) {
      return Region.of(options.region());
    }
    try {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(),
              () -> Region.of(System.getenv("AWS_DEFAULT_REGION")),
              new AwsProfileRegionProvider())
          .getRegion();
    } catch (SdkClientException _) {
      return Region.US_EAST_1;
    }
  }

  /// A self-hosted server seldom has a host name for each bucket.
  private static boolean hasOwnEndpoint(S3Options options) {
    return options.endpoint() != null || S3Options.hasEndpointVariable();
  }
}
