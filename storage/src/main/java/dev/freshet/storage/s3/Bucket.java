package dev.freshet.storage.s3;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// Makes calls on a bucket, and says in plain words why one failed.
record Bucket(S3Client client, S3Options options, UnaryOperator<String> keyRule) {
  private static final String CREATOR = "freshet-creator";

  /// Does not connect yet. `keyRule` returns a key, or refuses it.
  static Bucket open(
      S3Options options, S3Clients.Patience patience, UnaryOperator<String> keyRule) {
    try {
      return new Bucket(S3Clients.create(options, patience), options, keyRule);
    } catch (SdkException | IllegalArgumentException | NullPointerException e) {
      // The SDK reports a malformed variable or profile as any of these.
      throw FreshetException.invalid("The AWS settings are not valid: " + e.getMessage());
    }
  }

  String name() {
    return options.bucket();
  }

  String path(String key) {
    return options.prefix() + keyRule.apply(key);
  }

  /// Metadata that is unique to one write. A retry can be refused because an earlier attempt landed
  /// unheard, and this tells that from the work of another writer.
  static Map<String, String> newMark() {
    return Map.of(CREATOR, UUID.randomUUID().toString());
  }

  boolean bears(String key, Map<String, String> mark) {
    // Servers differ in the case of the name.
    return head(key).metadata().values().containsAll(mark.values());
  }

  HeadObjectResponse head(String key) {
    return call("open", key, s3 -> s3.headObject(head -> head.bucket(name()).key(path(key))));
  }

  <T> T call(String verb, String key, Function<S3Client, T> request) {
    try {
      return request.apply(client);
    } catch (SdkException e) {
      throw failure(verb, key, e);
    }
  }

  /// A call that follows a cancellation, whose interrupt would otherwise stop it.
  void cleanUp(String verb, String key, Consumer<S3Client> request) {
    boolean interrupted = Thread.interrupted();
    try {
      request.accept(client);
    } catch (SdkException e) {
      throw failure(verb, key, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  UncheckedIOException failure(String verb, String key, SdkException cause) {
    String message = "Cannot %s %s%s: %s".formatted(verb, options.url(), key, explain(cause));
    return new UncheckedIOException(message, new IOException(message, cause));
  }

  private String explain(SdkException failure) {
    return switch (failure) {
      case NoSuchBucketException _ -> "there is no bucket named " + name();
      case S3Exception refusal -> explainRefusal(refusal);
      default -> explainOwn(failure);
    };
  }

  private String explainRefusal(S3Exception refusal) {
    String code = refusal.awsErrorDetails().errorCode();
    String answer =
        "HTTP %s%s"
            .formatted(
                refusal.statusCode(),
                code == null ? "" : " " + code + ": " + refusal.awsErrorDetails().errorMessage());
    if (refusal.statusCode() == HTTP_FORBIDDEN) {
      return "access is denied. Check the credentials, and their rights to the bucket (%s)"
          .formatted(answer);
    }
    String region = client.serviceClientConfiguration().region().id();
    return refusal
        .awsErrorDetails()
        .sdkHttpResponse()
        .firstMatchingHeader("x-amz-bucket-region")
        .filter(actual -> !actual.equals(region))
        .map(actual -> "the bucket is in region %s, not %s".formatted(actual, region))
        .orElse("the server answered " + answer);
  }

  /// The SDK has no type for a lack of credentials, and lists every place that it looked.
  private static String explainOwn(SdkException failure) {
    String message = String.valueOf(failure.getMessage());
    return message.startsWith("Unable to load credentials from any of the providers")
        ? "there are no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or"
            + " AWS_PROFILE"
        : message;
  }
}
