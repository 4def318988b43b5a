package dev.freshet.storage.s3;

import java.util.Map;

/// Made-up credentials, so that the SDK never looks for real ones or asks a metadata service.
public final class TestCredentials {
  public static final String ACCESS_KEY = "freshet";
  public static final String SECRET_KEY = "freshet-test-secret";
  public static final String REGION = "us-east-1";

  /// The same for a process of its own.
  public static final Map<String, String> ENVIRONMENT =
      Map.of(
          "AWS_ACCESS_KEY_ID", ACCESS_KEY,
          "AWS_SECRET_ACCESS_KEY", SECRET_KEY,
          "AWS_REGION", REGION,
          "AWS_EC2_METADATA_DISABLED", "true");

  private TestCredentials() {}

  /// System properties come first in the SDK's chain.
  public static void install() {
    System.setProperty("aws.accessKeyId", ACCESS_KEY);
    System.setProperty("aws.secretAccessKey", SECRET_KEY);
    System.setProperty("aws.disableEc2Metadata", "true");
  }
}
