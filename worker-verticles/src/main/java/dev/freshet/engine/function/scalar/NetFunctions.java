package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.ScalarFunction.Trait.INFALLIBLE;
import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.ValueText;
import java.net.IDN;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// IP addresses and the hosts of URLs, as text. Nothing here asks the network.
final class NetFunctions {
  private static final int IPV4_BYTES = 4;
  private static final int IPV6_BYTES = 16;

  /// The first twelve bytes of an IPv4 address that is written as an IPv6 one.
  private static final byte[] MAPPED = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

  private static final Pattern HOST =
      Pattern.compile(
          "(?:[A-Za-z][A-Za-z0-9+.-]*://|//)?(?:[^/?#@]*@)?(\\[[^/?#\\]]*\\]|[^/?#:]*)");

  static final List<Declaration> ALL =
      List.of(
          function("NET.IP_FROM_STRING(text)", "The 4 or 16 bytes of an address.")
              .example("NET.IP_FROM_STRING('48.49.50.51')", "b'0123'")
              .rows(
                  "STRING -> BYTES",
                  row ->
                      parse(row.text(0))
                          .orElseThrow(
                              () ->
                                  invalidQuery(
                                      "NET.IP_FROM_STRING() encountered an unparseable IP address: "
                                          + ValueText.excerpt(row.text(0))))),
          function("NET.SAFE_IP_FROM_STRING(text)", "The same, or NULL if it is no address.")
              .example("NET.SAFE_IP_FROM_STRING('48.49.50') IS NULL", "TRUE")
              .rows("STRING -> BYTES", row -> parse(row.text(0)).orElse(null), INFALLIBLE),
          function("NET.IP_TO_STRING(bytes)", "The shortest text of an address.")
              .example(
                  "NET.IP_TO_STRING(NET.IP_FROM_STRING('0:0::FFFF:1.2.3.4'))", "'::ffff:1.2.3.4'")
              .rows("BYTES -> STRING", row -> text(address(row))),
          function(
                  "NET.IP_NET_MASK(length, bits)",
                  "A mask of 4 or 16 bytes, whose first bits are set.")
              .example("NET.IP_NET_MASK(4, 20)", "b'\\xff\\xff\\xf0\\x00'")
              .rows("INT64, INT64 -> BYTES", NetFunctions::mask),
          function("NET.IP_TRUNC(bytes, bits)", "The address of the subnet.")
              .example("NET.IP_TRUNC(b'\\xaa\\xbb\\xcc\\xdd', 12)", "b'\\xaa\\xb0\\x00\\x00'")
              .rows("BYTES, INT64 -> BYTES", row -> truncated(address(row), row.integer(1))),
          function(
                  "NET.IPV4_FROM_INT64(n)", "The four bytes of a signed or unsigned 32-bit number.")
              .example("NET.IPV4_FROM_INT64(-2)", "b'\\xff\\xff\\xff\\xfe'")
              .rows("INT64 -> BYTES", row -> fromNumber(row.integer(0))),
          function("NET.IPV4_TO_INT64(bytes)", "Four bytes as an unsigned number.")
              .example("NET.IPV4_TO_INT64(b'\\x00\\x00\\x01\\x02')", "258")
              .rows("BYTES -> INT64", row -> toNumber(row.bytes(0))),
          function("NET.HOST(url)", "The host, as it is written, or NULL if there is none.")
              .example("NET.HOST('https://ann@Www.Example.com:80/a?b')", "'Www.Example.com'")
              .rows("STRING -> STRING", row -> host(row.text(0)), INFALLIBLE),
          function(
                  "NET.PUBLIC_SUFFIX(url)",
                  "The end of the host that is in ICANN's part of the public suffix list.")
              .example("NET.PUBLIC_SUFFIX('http://a.b.example.co.uk/')", "'co.uk'")
              .rows("STRING -> STRING", row -> suffix(row.text(0), 0), INFALLIBLE),
          function("NET.REG_DOMAIN(url)", "That, with the label before it.")
              .example("NET.REG_DOMAIN('http://a.b.example.co.uk/')", "'example.co.uk'")
              .rows("STRING -> STRING", row -> suffix(row.text(0), 1), INFALLIBLE));

  private NetFunctions() {}

  private static Optional<Bytes> parse(String text) {
    if (!text.chars().allMatch(c -> c < 0x80 && c != '%') || !InetAddresses.isInetAddress(text)) {
      return Optional.empty();
    }
    byte[] address = InetAddresses.forString(text).getAddress();
    boolean isMapped = address.length == IPV4_BYTES && text.contains(":");
    return Optional.of(
        new Bytes(
            isMapped ? ByteBuffer.allocate(IPV6_BYTES).put(MAPPED).put(address).array() : address));
  }

  private static byte[] address(Row row) {
    byte[] bytes = row.bytes(0);
    checkLength(bytes.length);
    return bytes;
  }

  private static void checkLength(long bytes) {
    if (bytes != IPV4_BYTES && bytes != IPV6_BYTES) {
      throw invalidQuery("An IP address has 4 or 16 bytes, not " + bytes);
    }
  }

  private static String text(byte[] address) {
    try {
      InetAddress parsed = InetAddress.getByAddress(address);
      return (parsed.getAddress().length < address.length ? "::ffff:" : "")
          + InetAddresses.toAddrString(parsed);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("An address of the wrong length", e);
    }
  }

  private static Bytes mask(Row row) {
    checkLength(row.integer(0));
    byte[] ones = new byte[(int) row.integer(0)];
    Arrays.fill(ones, (byte) -1);
    return truncated(ones, row.integer(1));
  }

  private static Bytes truncated(byte[] address, long bits) {
    if (bits < 0 || bits > (long) Byte.SIZE * address.length) {
      throw invalidQuery(
          "The prefix length must be from 0 to %d, not %d"
              .formatted(Byte.SIZE * address.length, bits));
    }
    for (int i = 0; i < address.length; i++) {
      address[i] &= (byte) (0xff00 >> Math.clamp(bits - (long) Byte.SIZE * i, 0, Byte.SIZE));
    }
    return new Bytes(address);
  }

  private static Bytes fromNumber(long number) {
    if (number < Integer.MIN_VALUE || number > 0xffff_ffffL) {
      throw invalidQuery(
          "NET.IPV4_FROM_INT64() takes a number from -0x80000000 to 0xFFFFFFFF, not " + number);
    }
    return new Bytes(ByteBuffer.allocate(IPV4_BYTES).putInt((int) number).array());
  }

  private static long toNumber(byte[] address) {
    if (address.length != IPV4_BYTES) {
      throw invalidQuery("An IPv4 address has 4 bytes, not " + address.length);
    }
    return Integer.toUnsignedLong(ByteBuffer.wrap(address).getInt());
  }

  private static @Nullable String host(String url) {
    Matcher match = HOST.matcher(url.strip());
    return match.lookingAt() && !match.group(1).isEmpty() ? match.group(1) : null;
  }

  /// The public suffix and `more` labels before it, as they are written.
  private static @Nullable String suffix(String url, int more) {
    String host = host(url);
    if (host == null || host.contains("..")) {
      return null;
    }
    List<String> labels = List.of(host.split("\\.", -1));
    int count = labels.size() - (host.endsWith(".") ? 1 : 0);
    for (int first = host.startsWith(".") ? 1 : 0; first < count; first++) {
      if (isSuffix(String.join(".", labels.subList(first, count)))) {
        return first < more || labels.get(first - more).isEmpty()
            ? null
            : String.join(".", labels.subList(first - more, labels.size()));
      }
    }
    return null;
  }

  private static boolean isSuffix(String name) {
    try {
      return InternetDomainName.from(IDN.toASCII(name)).isRegistrySuffix();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
