package dev.freshet.server.api.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.server.history.JobKey;
import dev.freshet.server.history.JobSpec;
import dev.freshet.server.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Unfinished uploads are bounded in size and age.
class RetentionTest {
  private Instant now = Instant.EPOCH;

  @Test
  void uploadsAreBoundedInNumberAndAge(@TempDir Path directory) throws IOException {
    try (var spool = new Spool(directory)) {
      var uploads = new ResumableUploads(spool, () -> now);
      for (int i = 0; i < Spool.MAX_FILES; i++) {
        uploads.begin(spec("load"));
      }
      uploads.expire();
      assertThatThrownBy(() -> uploads.begin(spec("load"))).hasMessageContaining("unfinished");
      now = now.plus(ResumableUploads.IDLE_LIMIT).plusSeconds(1);
      uploads.expire();
      assertThat(uploads.begin(spec("load"))).isNotEmpty();
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aStartingNodeSparesTheUploadsOfALiveOne(@TempDir Path directory) throws IOException {
    try (var live = new Spool(directory)) {
      Path upload = live.create();
      new Spool(directory).close();
      assertThat(upload).exists();
    }
  }

  private static JobSpec spec(String id) {
    return new JobSpec(new JobKey("p", id), "US", "u", JobSpec.Kind.LOAD, null, Json.object());
  }
}
