package dev.freshet.server.api.stream;

import dev.freshet.server.access.User;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.job.Failures;
import dev.freshet.server.job.Job;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.JsonFields;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import org.jspecify.annotations.Nullable;

/// One `POST /v1/query`: a `query` message in, its frames out as JSON Lines.
final class HttpQuery implements QueryStream.Connection {
  private final Context eventLoop;
  private final HttpServerResponse response;
  private final JobService jobs;
  private final User user;
  private final Buffer body = Buffer.buffer();

  HttpQuery(Context eventLoop, HttpServerResponse response, JobService jobs, User user) {
    this.user = user;
    this.eventLoop = eventLoop;
    this.response = response;
    this.jobs = jobs;
  }

  void read(HttpServerRequest request) {
    request.handler(
        chunk -> {
          if (body.length() <= RequestLimit.MAX_BYTES) {
            body.appendBuffer(chunk);
          }
        });
    request.endHandler(
        _ -> {
          if (body.length() > RequestLimit.MAX_BYTES) {
            refuse(null, RequestLimit.exceeded());
          } else {
            QueryMessage.parse(eventLoop, body.getBytes())
                .onComplete(this::start, failure -> refuse(null, failure));
          }
        });
  }

  private void start(JsonFields json) {
    String id = null;
    try {
      id = QueryMessage.id(json);
      if (!json.text("type", "query").equals("query")) {
        throw json.invalid("type", "query");
      }
      QueryMessage message = QueryMessage.of(user, json);
      if (response.closed()) {
        return;
      }
      // Credit cannot be granted here. The connection's own flow control stands in for it.
      Job job = message.startOn(jobs);
      var query =
          new QueryStream(eventLoop, this, id, job, QueryMessage.UNLIMITED, jobs.unreadRows());
      response.drainHandler(_ -> query.flush()).closeHandler(_ -> query.abandon());
      query.start();
    } catch (RuntimeException failure) {
      refuse(id, failure);
    }
  }

  private void refuse(@Nullable String id, Throwable failure) {
    send(Frame.error(id, Failures.report(failure)));
  }

  @Override
  public boolean isFull() {
    return response.closed() || response.writeQueueFull();
  }

  @Override
  public void send(Frame frame) {
    if (!response.headWritten()) {
      response
          .setStatusCode(frame.status())
          .setChunked(true)
          .putHeader(HttpHeaders.CONTENT_TYPE, "application/x-ndjson");
    }
    Buffer line =
        Buffer.buffer(frame.json().length + 1).appendBytes(frame.json()).appendByte((byte) '\n');
    if (frame.kind() == Frame.Kind.LAST) {
      response.end(line);
    } else {
      response.write(line);
    }
  }
}
