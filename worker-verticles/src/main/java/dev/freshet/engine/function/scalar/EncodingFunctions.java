package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.ScalarFunction.Trait.SEES_NULLS;
import static dev.freshet.engine.function.ScalarFunction.Trait.VOLATILE;
import static dev.freshet.engine.function.scalar.Declaration.function;

import com.google.common.hash.Hashing;
import dev.freshet.engine.function.aggregate.Cardinality;
import dev.freshet.storage.type.Bytes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/// Bytes as text, digests, and random identifiers.
final class EncodingFunctions {
  static final List<Declaration> ALL =
      List.of(
          function("TO_HEX(bytes)", "Two lower-case hexadecimal digits for each byte.")
              .example("TO_HEX(b'AZ')", "'415a'")
              .rows("BYTES -> STRING", row -> HexFormat.of().formatHex(row.bytes(0)), INFALLIBLE),
          function("FROM_HEX(text)", "The inverse of `TO_HEX`. An odd length gets a leading zero.")
              .example("FROM_HEX('415A')", "b'AZ'")
              .rows("STRING -> BYTES", decoding(BytesFormat.BASE16)),
          function("TO_BASE64(bytes)", "Base64, with padding.")
              .example("TO_BASE64(b'a')", "'YQ=='")
              .rows(
                  "BYTES -> STRING",
                  row -> Base64.getEncoder().encodeToString(row.bytes(0)),
                  INFALLIBLE),
          function("FROM_BASE64(text)", "The inverse of `TO_BASE64`. Padding is optional.")
              .example("FROM_BASE64('YQ')", "b'a'")
              .rows("STRING -> BYTES", decoding(BytesFormat.BASE64)),
          function("TO_BASE32(bytes)", "Base32, with padding.")
              .example("TO_BASE32(b'a')", "'ME======'")
              .rows("BYTES -> STRING", row -> BytesFormat.BASE32.encode(row.bytes(0)), INFALLIBLE),
          function("FROM_BASE32(text)", "The inverse of `TO_BASE32`.")
              .example("FROM_BASE32('ME======')", "b'a'")
              .rows("STRING -> BYTES", decoding(BytesFormat.BASE32)),
          digest("MD5", "MD5").example("TO_HEX(LEFT(MD5('abc'), 4))", "'90015098'"),
          digest("SHA1", "SHA-1").example("TO_HEX(LEFT(SHA1('abc'), 4))", "'a9993e36'"),
          digest("SHA256", "SHA-256").example("TO_HEX(LEFT(SHA256('abc'), 4))", "'ba7816bf'"),
          digest("SHA512", "SHA-512").example("TO_HEX(LEFT(SHA512('abc'), 4))", "'ddaf35a1'"),
          function("FARM_FINGERPRINT(text)", "FarmHash's `Fingerprint64`.")
              .example("FARM_FINGERPRINT('')", "-7286425919675154353")
              .rows(
                  "STRING|BYTES -> INT64",
                  row -> Hashing.farmHashFingerprint64().hashBytes(row.bytes(0)).asLong(),
                  INFALLIBLE),
          function(
                  "HLL_COUNT.EXTRACT(sketch)",
                  "The number of distinct values in a sketch, or 0 for NULL.")
              .example("HLL_COUNT.EXTRACT(NULL)", "0")
              .rows(
                  "BYTES -> INT64",
                  row -> row.isNull(0) ? 0 : Cardinality.countOf((Bytes) row.value(0)),
                  SEES_NULLS),
          function("GENERATE_UUID()", "A random UUID, in lower case.")
              .example("LENGTH(GENERATE_UUID())", "36")
              .rows("-> STRING", _ -> UUID.randomUUID().toString(), VOLATILE, INFALLIBLE));

  private EncodingFunctions() {}

  private static RowFunction decoding(BytesFormat format) {
    return row -> new Bytes(format.decode(row.text(0)));
  }

  private static Declaration digest(String name, String algorithm) {
    return function(name + "(text)", "The " + algorithm + " digest.")
        .preparedRows("STRING|BYTES -> BYTES", _ -> digesting(algorithm), INFALLIBLE);
  }

  private static RowFunction digesting(String algorithm) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      return row -> new Bytes(digest.digest(row.bytes(0)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
