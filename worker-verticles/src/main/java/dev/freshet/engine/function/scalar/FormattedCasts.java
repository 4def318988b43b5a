package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;

/// `CAST(x AS type FORMAT format [AT TIME ZONE zone])`, whose arguments are in that order.
final class FormattedCasts {
  private static final Set<Type> NUMBERS = Set.of(INT64, NUMERIC, BIGNUMERIC, FLOAT64);
  private static final Set<Type> MOMENTS = Set.of(DATE, TIME, DATETIME, TIMESTAMP);

  private FormattedCasts() {}

  static boolean isAllowed(Type from, Type to) {
    Type other = from == STRING ? to : from;
    return (from == STRING || to == STRING)
        && (other == BYTES || MOMENTS.contains(other) || NUMBERS.contains(from));
  }

  static Kernel kernel(CallSite site) {
    return body(site).kernel(site.resultType());
  }

  private static RowFunction body(CallSite site) {
    ScalarType from = (ScalarType) site.argumentTypes().getFirst();
    ScalarType to = (ScalarType) site.resultType();
    if (NUMBERS.contains(from)) {
      Compiled<NumberModel> models = new Compiled<>(1, NumberModel::of);
      return row -> models.at(row).write(exact(row));
    }
    if (from == BYTES || to == BYTES) {
      Compiled<BytesFormat> formats = new Compiled<>(1, BytesFormat::named);
      return from == BYTES
          ? row -> formats.at(row).encode(row.bytes(0))
          : row -> new Bytes(formats.at(row).decode(row.text(0)));
    }
    TimeZones zones = new TimeZones(site, 2);
    if (to == STRING) {
      Compiled<MomentModel> models = new Compiled<>(1, text -> MomentModel.of(text, from));
      return row -> {
        long micros = from == DATE ? row.integer(0) * Longs.MICROS_PER_DAY : row.integer(0);
        ZoneId zone = from == TIMESTAMP ? zones.at(row) : ZoneOffset.UTC;
        return models.at(row).write(Longs.instant(micros).atZone(zone));
      };
    }
    Instant now = Longs.instant(site.environment().startMicros());
    Compiled<MomentModel> models =
        new Compiled<>(1, text -> MomentModelReader.readable(MomentModel.of(text, to)));
    return row ->
        MomentModelReader.read(models.at(row), row.text(0), to, now.atZone(zones.at(row)));
  }

  private static BigDecimal exact(Row row) {
    return switch (row.value(0)) {
      case Long whole -> BigDecimal.valueOf(whole);
      case Double real when Double.isFinite(real) -> new BigDecimal(real);
      case Double _ -> throw notImplemented("CAST with FORMAT of " + row.shown(0));
      default -> row.decimal(0);
    };
  }
}
