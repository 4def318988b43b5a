package dev.freshet.server.history;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.cluster.membership.Membership;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/// Puts questions about jobs to the other gateways, and takes theirs. Asking blocks.
final class Gateways {
  private static final long ANSWER_MILLIS = 3_000;

  /// What one gateway asks of another.
  enum Question {
    /// Write your records to the store.
    FLUSH,
    /// Read the store's.
    REFRESH,
    /// Is this id in use?
    HOLDS,
    CANCEL,
    /// Are you there?
    PING
  }

  /// What it hears.
  enum Answer {
    YES,
    NO,
    /// It is taking that id at this moment, or did not answer in time.
    UNSURE,
    /// No such node listens.
    GONE
  }

  /// The key of a question that is about no job.
  static final JobKey NO_JOB = new JobKey("", "");

  private final Membership membership;

  /// Asking after a dead node can take a timeout. One that was only cut off is asked again.
  private final Cache<String, Boolean> gone =
      Caffeine.newBuilder().maximumSize(1_000).expireAfterWrite(Duration.ofMinutes(1)).build();

  Gateways(Membership membership) {
    this.membership = membership;
  }

  String self() {
    return membership.self().id();
  }

  /// `answerer` may block. The other gateways' own limits bound how many wait in it.
  void listen(BiFunction<Question, JobKey, Answer> answerer) {
    membership
        .vertx()
        .eventBus()
        .<JsonObject>consumer(
            address(self()), message -> Thread.startVirtualThread(() -> reply(message, answerer)))
        .completion()
        .await();
  }

  private static void reply(
      Message<JsonObject> message, BiFunction<Question, JobKey, Answer> answerer) {
    JsonObject body = message.body();
    try {
      var key = new JobKey(body.getString("project"), body.getString("id"));
      message.reply(answerer.apply(Question.valueOf(body.getString("question")), key).name());
    } catch (RuntimeException failure) {
      message.fail(0, failure.toString());
    }
  }

  Set<Answer> askAll(Question question, JobKey key) {
    List<CompletableFuture<Answer>> answers =
        membership.members().stream()
            .filter(member -> member.role().servesClients() && !member.id().equals(self()))
            .map(member -> send(member.id(), question, key))
            .toList();
    return answers.stream().map(CompletableFuture::join).collect(Collectors.toSet());
  }

  Answer ask(String gateway, Question question, JobKey key) {
    return send(gateway, question, key).join();
  }

  /// A gateway that is shutting down is no member, but still ends its jobs.
  boolean isGone(String gateway) {
    if (gateway.equals(self()) || isMember(gateway)) {
      return false;
    }
    if (gone.getIfPresent(gateway) == null && ask(gateway, Question.PING, NO_JOB) == Answer.YES) {
      return false;
    }
    gone.asMap().putIfAbsent(gateway, true);
    return true;
  }

  private boolean isMember(String node) {
    return membership.members().stream().anyMatch(member -> member.id().equals(node));
  }

  private CompletableFuture<Answer> send(String gateway, Question question, JobKey key) {
    JsonObject body =
        JsonObject.of("question", question.name(), "project", key.project(), "id", key.id());
    return membership
        .vertx()
        .eventBus()
        .<String>request(
            address(gateway), body, new DeliveryOptions().setSendTimeout(ANSWER_MILLIS))
        .map(reply -> Answer.valueOf(reply.body()))
        .otherwise(
            failure -> isUnheard(failure) || !isMember(gateway) ? Answer.GONE : Answer.UNSURE)
        .toCompletionStage()
        .toCompletableFuture();
  }

  private static boolean isUnheard(Throwable failure) {
    return failure instanceof ReplyException reply
        && reply.failureType() == ReplyFailure.NO_HANDLERS;
  }

  private static String address(String gateway) {
    return "freshet.jobs." + gateway;
  }
}
