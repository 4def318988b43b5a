package dev.freshet.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.SubmissionPublisher;

/// One load job, whose files go end to end in one resumable upload.
public final class LoadJob {
  private static final int CHUNK_BYTES = 8 << 20;
  private static final int RESUME_INCOMPLETE = 308;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  /// A file to load, and what messages call it.
  public record File(String name, Path path, long bytes) {}

  /// Hears how many bytes have been sent.
  @FunctionalInterface
  public interface Progress {
    void update(long sent, long total);
  }

  private final ApiClient client;
  private final List<File> files;
  private final Progress progress;
  private final long total;
  private final String id = "load_" + UUID.randomUUID();
  private long sent;

  public LoadJob(ApiClient client, List<File> files, Progress progress) {
    this.client = client;
    this.files = files;
    this.progress = progress;
    total = files.stream().mapToLong(File::bytes).sum();
  }

  /// Runs the job with this `configuration.load`, and gives its statistics once it has committed.
  /// An interrupt cancels it, unless it commits first.
  public JsonNode run(ObjectNode configuration) {
    JsonNode job;
    try {
      job = await(upload(open(configuration)));
    } catch (FreshetException failure) {
      job = afterFailure(failure);
    }
    JsonNode error = job.at("/status/errorResult");
    if (error.isObject()) {
      throw ApiClient.failure(error);
    }
    return job.at("/statistics/load");
  }

  /// Until the last bytes leave there is no job. From then on, only the server knows the outcome.
  private JsonNode afterFailure(FreshetException failure) {
    if (sent == total && failure.reason() == Reason.STOPPED) {
      ObjectNode empty = ApiClient.JSON.createObjectNode();
      return await(client.call(client.post(jobPath() + "/cancel", empty)).path("job"));
    }
    if (sent == total && failure.reason() == Reason.BACKEND_ERROR) {
      throw new FreshetException(
          failure.reason(),
          failure.getMessage() + ". The load may have committed: look before you load again");
    }
    throw failure;
  }

  /// Opens the upload, and gives the path that takes its bytes.
  private String open(ObjectNode configuration) {
    ArrayNode manifest = configuration.withObjectProperty("freshet").putArray("files");
    files.forEach(file -> manifest.addObject().put("name", file.name()).put("bytes", file.bytes()));
    ObjectNode job = ApiClient.JSON.createObjectNode();
    job.putObject("jobReference").put("projectId", client.project()).put("jobId", id);
    job.putObject("configuration").set("load", configuration);
    String path = "/upload" + client.restPath("jobs");
    HttpResponse<String> response =
        client.send(client.post(path + "?uploadType=resumable", job), BodyHandlers.ofString());
    String location = response.headers().firstValue("Location").orElse(null);
    if (location == null) {
      client.parse(response.statusCode(), response.body());
      throw new FreshetException(Reason.BACKEND_ERROR, "The server did not open an upload");
    }
    // The token goes only to the address that the user gave, whatever host the reply names.
    return path + "?" + URI.create(location).getRawQuery();
  }

  private JsonNode upload(String session) {
    ByteBuffer chunk = ByteBuffer.allocateDirect((int) Math.min(CHUNK_BYTES, total));
    for (File file : files) {
      try (FileChannel channel = FileChannel.open(file.path())) {
        while (channel.position() < file.bytes()) {
          if (!chunk.hasRemaining()) {
            requireIncomplete(put(session, chunk));
          }
          long left = file.bytes() - channel.position();
          int count = channel.read(chunk.slice().limit((int) Math.min(chunk.remaining(), left)));
          if (count < 0) {
            throw new IOException("it became shorter");
          }
          chunk.position(chunk.position() + count);
        }
      } catch (IOException e) {
        throw Thread.currentThread().isInterrupted()
            ? client.broken(e)
            : FreshetException.invalid("Cannot read " + file.name() + ": " + e.getMessage());
      }
    }
    HttpResponse<String> last = put(session, chunk);
    return client.parse(last.statusCode(), last.body());
  }

  private HttpResponse<String> put(String session, ByteBuffer chunk) {
    int length = chunk.position();
    String range = length == 0 ? "*" : sent + "-" + (sent + length - 1);
    BodyPublisher body = length == 0 ? BodyPublishers.noBody() : uncopied(chunk.slice(0, length));
    sent += length;
    progress.update(sent, total);
    chunk.clear();
    return client.send(
        client.request(session).header("Content-Range", "bytes " + range + "/" + total).PUT(body),
        BodyHandlers.ofString());
  }

  /// The JDK's own publishers copy a body into small buffers, which costs more than sending it.
  private static BodyPublisher uncopied(ByteBuffer bytes) {
    return BodyPublishers.fromPublisher(
        subscriber -> {
          try (var publisher = new SubmissionPublisher<ByteBuffer>()) {
            publisher.subscribe(subscriber);
            publisher.submit(bytes.duplicate());
          }
        },
        bytes.remaining());
  }

  private void requireIncomplete(HttpResponse<String> response) {
    if (response.statusCode() != RESUME_INCOMPLETE) {
      client.parse(response.statusCode(), response.body());
      throw new FreshetException(Reason.BACKEND_ERROR, "The server ended the upload early");
    }
  }

  private JsonNode await(JsonNode started) {
    JsonNode job = started;
    while (!job.at("/status/state").asText().equals("DONE")) {
      try {
        Thread.sleep(POLL_INTERVAL);
      } catch (InterruptedException e) {
        throw client.broken(e);
      }
      job = client.call(client.request(jobPath()));
    }
    return job;
  }

  private String jobPath() {
    return client.restPath("jobs/" + id);
  }
}
