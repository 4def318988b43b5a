package dev.freshet.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;

/// The frames of one running query, read as they are wanted.
public final class Frames implements AutoCloseable {
  private final ApiClient client;
  private final int status;
  private final BufferedReader lines;

  Frames(ApiClient client, HttpResponse<InputStream> response) {
    this.client = client;
    status = response.statusCode();
    lines = new BufferedReader(new InputStreamReader(response.body(), UTF_8));
  }

  /// The next frame, up to `done`. An `error` frame is thrown.
  public JsonNode next() {
    try {
      String line = lines.readLine();
      if (Thread.currentThread().isInterrupted() || (line == null && status == 200)) {
        throw new EOFException("the result is not whole");
      }
      return client.parse(status, line == null ? "" : line);
    } catch (IOException e) {
      throw client.broken(e);
    }
  }

  @Override
  public void close() {
    try {
      lines.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
