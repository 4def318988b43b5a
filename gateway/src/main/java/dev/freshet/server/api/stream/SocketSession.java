package dev.freshet.server.api.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.server.access.User;
import dev.freshet.server.api.http.Gate;
import dev.freshet.server.api.http.RequestLimit;
import dev.freshet.server.job.Failures;
import dev.freshet.server.job.Job;
import dev.freshet.server.job.JobService;
import dev.freshet.server.job.Quota;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ServerWebSocket;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One WebSocket and the queries that it carries. It lives on the socket's event loop.
final class SocketSession {
  static final int MAX_QUERIES = 64;

  /// Refusals skip flow control, so a client that causes them and never reads is cut off.
  private static final int MAX_UNREAD_REFUSALS = 1000;

  private static final Duration PING_INTERVAL = Duration.ofSeconds(20);
  private static final short POLICY_VIOLATION = 1008;
  private static final short MESSAGE_TOO_BIG = 1009;
  private static final short TRY_AGAIN_LATER = 1013;

  private final Context eventLoop;
  private final ServerWebSocket socket;
  private final JobService jobs;
  private final Quota sockets;
  private final Gate gate;
  private final LinkedHashMap<String, QueryStream> queries = new LinkedHashMap<>();
  private Quota.@Nullable Place place;
  private @Nullable User user;
  private int unreadRefusals;
  private boolean closed;

  SocketSession(
      Context eventLoop,
      ServerWebSocket socket,
      JobService jobs,
      Quota sockets,
      Gate gate,
      @Nullable User user) {
    this.gate = gate;
    this.user = user;
    this.eventLoop = eventLoop;
    this.socket = socket;
    this.jobs = jobs;
    this.sockets = sockets;
  }

  void open() {
    long pings = eventLoop.owner().setPeriodic(PING_INTERVAL.toMillis(), _ -> ping());
    socket.textMessageHandler(this::receive);
    socket.binaryMessageHandler(
        _ -> refuse(null, FreshetException.invalid("Messages must be JSON text, not binary")));
    socket.drainHandler(_ -> drain());
    socket.exceptionHandler(this::onTransportFailure);
    socket.closeHandler(
        _ -> {
          eventLoop.owner().cancelTimer(pings);
          releasePlace();
          abandonQueries();
        });
    countAs(requireNonNullElse(user, User.ANONYMOUS));
  }

  /// Counts the socket as one of a user's. A browser sees no refusal of the upgrade, but a frame.
  private void countAs(User holder) {
    releasePlace();
    try {
      place = sockets.take(holder.name());
    } catch (FreshetException refusal) {
      refuse(null, refusal);
      close(TRY_AGAIN_LATER, "Too many sockets");
    }
  }

  private void releasePlace() {
    if (place != null) {
      place.release();
      place = null;
    }
  }

  private void receive(String text) {
    Future<JsonFields> parsed = QueryMessage.parse(eventLoop, text.getBytes(UTF_8));
    boolean waits = !parsed.isComplete();
    if (waits) {
      socket.pause(); // A `cancel` must not overtake its query.
    }
    parsed.onComplete(
        (message, failure) -> {
          if (failure == null) {
            handle(message);
          } else {
            refuse(null, Failures.report(failure));
          }
          if (waits) {
            socket.resume();
          }
        });
  }

  private void handle(JsonFields message) {
    String id = null;
    try {
      id = QueryMessage.id(message);
      switch (message.requiredText("type")) {
        case "query" -> start(message.requiredText("id"), QueryMessage.of(signedIn(), message));
        case "credit" -> grant(message);
        case "cancel" -> query(message).ifPresent(QueryStream::cancel);
        case "auth" -> signIn(message.text("token", ""));
        default -> throw message.invalid("type", "query, credit, cancel or auth");
      }
    } catch (RuntimeException failure) {
      refuse(id, Failures.report(failure));
    }
  }

  /// A later `auth` renews the token, for the queries that follow it.
  private void signIn(String token) {
    User next = gate.signIn(token);
    if (user != null && !user.name().equals(next.name())) {
      throw User.unauthenticated("a socket cannot change its user");
    }
    boolean isFirst = user == null;
    user = next;
    if (isFirst) {
      countAs(next);
    }
  }

  private User signedIn() {
    if (user == null) {
      throw User.unauthenticated("the first frame must be {\"type\":\"auth\",\"token\":\"...\"}");
    }
    user.requireSignedIn();
    return user;
  }

  private void start(String id, QueryMessage message) {
    if (closed) {
      return;
    }
    if (queries.containsKey(id)) {
      throw new FreshetException(
          Reason.DUPLICATE, "Already Exists: a running query has the id " + id);
    }
    if (queries.size() >= MAX_QUERIES) {
      throw new FreshetException(
          Reason.RATE_LIMIT_EXCEEDED,
          "Exceeded rate limits: this socket already carries " + MAX_QUERIES + " queries");
    }
    Job job = message.startOn(jobs);
    var query =
        new QueryStream(eventLoop, new Share(id), id, job, message.credit(), jobs.unreadRows());
    queries.put(id, query);
    query.start();
  }

  private void grant(JsonFields message) {
    long frames = message.count("frames", -1);
    if (frames < 0) {
      throw message.invalid("frames", "how many more frames to send");
    }
    query(message).ifPresent(query -> query.grant(frames));
  }

  /// Empty is no mistake: the query may have ended while the message was on its way.
  private Optional<QueryStream> query(JsonFields message) {
    return Optional.ofNullable(queries.get(message.requiredText("id")));
  }

  private void drain() {
    unreadRefusals = 0;
    // Queries take turns at going first, or one large result would starve the rest.
    Map.Entry<String, QueryStream> first = queries.pollFirstEntry();
    if (first != null) {
      queries.putLast(first.getKey(), first.getValue());
    }
    List.copyOf(queries.values()).forEach(QueryStream::flush);
  }

  private void refuse(@Nullable String id, FreshetException failure) {
    if (isFull() && ++unreadRefusals > MAX_UNREAD_REFUSALS) {
      close(POLICY_VIOLATION, "Too many errors were left unread");
    } else {
      write(Frame.error(id, failure));
    }
    if (user == null || failure.reason() == Reason.UNAUTHENTICATED) {
      close(POLICY_VIOLATION, "Not authenticated");
    }
  }

  private void ping() {
    try {
      signedIn();
    } catch (FreshetException lapsed) {
      refuse(null, lapsed);
    }
    if (!isFull()) {
      socket.writePing(Buffer.buffer());
    }
  }

  /// Netty closes the socket over a frame that is too long. Vert.x only reports a message that is.
  private void onTransportFailure(Throwable failure) {
    if (failure instanceof IllegalStateException) {
      close(MESSAGE_TOO_BIG, RequestLimit.exceeded().getMessage());
    }
  }

  private void close(short status, String reason) {
    abandonQueries();
    socket.close(status, reason);
  }

  private void abandonQueries() {
    closed = true;
    queries.values().forEach(QueryStream::abandon);
    queries.clear();
  }

  private boolean isFull() {
    return socket.isClosed() || socket.writeQueueFull();
  }

  private void write(Frame frame) {
    if (!socket.isClosed()) {
      socket.writeTextMessage(new String(frame.json(), UTF_8));
    }
  }

  /// One query's use of the socket. Its id is free again once its last frame has left.
  private final class Share implements QueryStream.Connection {
    private final String id;

    Share(String id) {
      this.id = id;
    }

    @Override
    public boolean isFull() {
      return SocketSession.this.isFull();
    }

    @Override
    public void send(Frame frame) {
      if (frame.kind() == Frame.Kind.LAST) {
        queries.remove(id);
      }
      write(frame);
    }
  }
}
