package dev.freshet.server.api.rest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.server.access.User;
import dev.freshet.server.history.JobSpec;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;

/// Uploads that arrive in chunks. One that hears nothing for an hour is dropped.
final class ResumableUploads {
  static final Duration IDLE_LIMIT = Duration.ofHours(1);

  private static final int MAX_REMEMBERED = 10_000;

  /// What became of a chunk.
  sealed interface Progress {
    record Incomplete(long received) implements Progress {}

    record Loading(String jobId) implements Progress {}
  }

  private final Spool spool;
  private final InstantSource clock;
  private final Map<String, Upload> open = new ConcurrentHashMap<>();

  /// So that a client that missed the reply to its last chunk can ask again, and not load twice.
  private final Cache<String, Progress> completed =
      Caffeine.newBuilder().maximumSize(MAX_REMEMBERED).expireAfterWrite(IDLE_LIMIT).build();

  ResumableUploads(Spool spool, InstantSource clock) {
    this.spool = spool;
    this.clock = clock;
  }

  /// Returns the new upload's id.
  String begin(JobSpec spec) throws IOException {
    String id = UUID.randomUUID().toString();
    open.put(id, new Upload(spec, spool.create(), clock.instant()));
    return id;
  }

  /// Adds a chunk, all of it or none. After the last one, `load` takes over the file.
  Progress append(
      User user, String id, ContentRange range, InputStream chunk, BiConsumer<JobSpec, Path> load)
      throws IOException {
    Upload upload = open.get(id);
    if (upload == null) {
      return completed(id);
    }
    if (!upload.spec.user().equals(user.name())) {
      throw user.denied("Upload " + id, "did not begin it");
    }
    upload.lock.lock();
    try {
      if (!open.containsKey(id)) {
        return completed(id);
      }
      upload.write(range, chunk);
      if (range.length() != ContentRange.UNKNOWN && range.total() != upload.received) {
        return new Progress.Incomplete(upload.received);
      }
      // If this is refused, the upload stays whole and open, for the client to try again.
      load.accept(upload.spec, upload.file);
      var loading = new Progress.Loading(upload.spec.id());
      completed.put(id, loading);
      open.remove(id);
      return loading;
    } finally {
      upload.lastHeard = clock.instant();
      upload.lock.unlock();
    }
  }

  void expire() {
    Instant cutoff = clock.instant().minus(IDLE_LIMIT);
    open.forEach(
        (id, upload) -> {
          if (upload.lock.tryLock()) {
            try {
              if (upload.lastHeard.isBefore(cutoff) && open.remove(id, upload)) {
                spool.delete(upload.file);
              }
            } finally {
              upload.lock.unlock();
            }
          }
        });
  }

  private Progress completed(String id) {
    Progress progress = completed.getIfPresent(id);
    if (progress == null) {
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Upload " + id);
    }
    return progress;
  }

  /// An unfinished upload. Its lock guards its fields and its file.
  private static final class Upload {
    final ReentrantLock lock = new ReentrantLock();
    final JobSpec spec;
    final Path file;
    long received;
    Instant lastHeard;

    Upload(JobSpec spec, Path file, Instant now) {
      this.spec = spec;
      this.file = file;
      this.lastHeard = now;
    }

    /// A chunk may begin before `received`, when it is sent again.
    void write(ContentRange range, InputStream chunk) throws IOException {
      if (range.start() > received
          || (range.total() != ContentRange.UNKNOWN && range.total() < received)) {
        throw FreshetException.invalid(
            "Invalid Content-Range: the upload has " + received + " bytes so far");
      }
      long held = received - range.start();
      long repeated =
          range.length() == ContentRange.UNKNOWN ? held : Math.min(held, range.length());
      try (FileChannel out = FileChannel.open(file, StandardOpenOption.APPEND)) {
        out.truncate(received); // What a chunk that broke off left behind.
        long length = chunk.skip(repeated) + chunk.transferTo(Channels.newOutputStream(out));
        if (range.length() == ContentRange.UNKNOWN ? length < received : length != range.length()) {
          throw FreshetException.invalid(
              "Invalid Content-Range: it does not fit the body, which has " + length + " bytes");
        }
        received = out.size();
      }
    }
  }
}
