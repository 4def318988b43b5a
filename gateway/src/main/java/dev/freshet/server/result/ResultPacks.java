package dev.freshet.server.result;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.server.access.User;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.StoredJson;
import dev.freshet.storage.table.TableName;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Small results, which reach the store many to a file and after their queries are answered.
///
///     key   jobs/results/PACK.BYTES.rows
///     file  an Envelope "FRES", version 1, of the JSON of a Pack
public final class ResultPacks {
  private static final Envelope FORMAT = new Envelope("FRES", 1);
  private static final String FOLDER = "jobs/results/";
  private static final Pattern KEY = Pattern.compile(FOLDER + "(\\w+)\\.(\\d{1,18})\\.rows");
  private static final long MAX_UNWRITTEN_BYTES = 4 << 20;
  private static final long MAX_STORED_BYTES = 1L << 30;
  private static final int MAX_STORED_PACKS = 20_000;
  private static final long TIDY_PERIOD_MILLIS = Duration.ofMinutes(1).toMillis();
  private static final long IDLE_TIDY_PERIOD_MILLIS = Duration.ofHours(1).toMillis();

  /// Results by their tables' full names.
  record Pack(Map<String, SmallResult.Stored> results) {}

  private final BlobStore store;
  private final InstantSource clock;
  private final Cache<TableName, SmallResult> recent =
      Caffeine.newBuilder()
          .maximumWeight(Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32))
          .weigher((TableName _, SmallResult result) -> result.bytes())
          .build();
  private final Map<String, Map<TableName, SmallResult>> unwritten = new HashMap<>();
  private @Nullable String openPack;
  private long unwrittenBytes;
  private long tidiedMillis;

  public ResultPacks(BlobStore store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  /// Names a result, unless too many already wait for the store.
  synchronized Optional<TableName> add(DatasetName dataset, User owner, SmallResult result) {
    if (unwrittenBytes + result.bytes() > MAX_UNWRITTEN_BYTES) {
      return Optional.empty();
    }
    if (openPack == null) {
      openPack = ResultNames.create(clock.millis());
    }
    Map<TableName, SmallResult> pack = unwritten.computeIfAbsent(openPack, _ -> new HashMap<>());
    TableName name = ResultNames.owned(dataset, openPack + "_" + pack.size(), owner);
    pack.put(name, result);
    unwrittenBytes += result.bytes();
    recent.put(name, result);
    return Optional.of(name);
  }

  Optional<SmallResult> find(String pack, TableName name) {
    synchronized (this) {
      SmallResult waiting = unwritten.getOrDefault(pack, Map.of()).get(name);
      if (waiting != null) {
        return Optional.of(waiting);
      }
    }
    Optional<SmallResult> result =
        Optional.ofNullable(recent.getIfPresent(name)).or(() -> read(pack, name));
    result.ifPresent(found -> recent.put(name, found));
    return result;
  }

  private Optional<SmallResult> read(String pack, TableName name) {
    return store.list(FOLDER + pack + ".").stream()
        .findFirst()
        .flatMap(key -> store.read(key).map(file -> parse(key, file)))
        .map(results -> results.get(name.toString()))
        .map(SmallResult.Stored::decode);
  }

  private static Map<String, SmallResult.Stored> parse(String key, byte[] file) {
    return StoredJson.read(key, FORMAT.unwrap(key, 0, file), Pack.class).results();
  }

  /// Makes every result so far durable, and now and then deletes old ones. One thread at a time.
  public void flush() {
    Map<String, Map<TableName, SmallResult>> packs;
    synchronized (this) {
      openPack = null;
      packs = Map.copyOf(unwritten);
    }
    packs.forEach(this::write);
    long period = packs.isEmpty() ? IDLE_TIDY_PERIOD_MILLIS : TIDY_PERIOD_MILLIS;
    if (clock.millis() - tidiedMillis >= period) {
      tidiedMillis = clock.millis();
      tidy();
    }
  }

  private void write(String pack, Map<TableName, SmallResult> results) {
    Map<String, SmallResult.Stored> stored = new HashMap<>();
    results.forEach((name, result) -> stored.put(name.toString(), result.encode()));
    byte[] file = FORMAT.wrap(StoredJson.write(new Pack(stored)));
    store.createIfAbsent(FOLDER + pack + "." + file.length + ".rows", file);
    synchronized (this) {
      unwritten.remove(pack);
      unwrittenBytes -= results.values().stream().mapToLong(SmallResult::bytes).sum();
    }
  }

  private void tidy() {
    long oldest = clock.millis() - StoredResults.LIFETIME.toMillis();
    long bytes = 0;
    int packs = 0;
    for (String key : store.list(FOLDER).reversed()) {
      Matcher parts = KEY.matcher(key);
      if (parts.matches()) {
        bytes += Long.parseLong(parts.group(2));
        packs++;
        if (bytes > MAX_STORED_BYTES
            || packs > MAX_STORED_PACKS
            || ResultNames.millis(parts.group(1)) < oldest) {
          store.delete(key);
        }
      }
    }
  }
}
