package dev.freshet.server.mixer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.processors.PublishProcessor;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private final Admission admission = new Admission(64 << 20, 2);
  private final List<Integer> started = new ArrayList<>();
  private final List<PublishProcessor<Object>> queries = new ArrayList<>();

  private TestSubscriber<Object> submit() {
    int number = queries.size();
    queries.add(PublishProcessor.create());
    Flowable<Object> query = queries.getLast().doOnSubscribe(_ -> started.add(number));
    return admission.inTurn(query).test();
  }

  @Test
  void aPlaceGoesToTheFirstThatStillWaitsHoweverItsHolderEnds() {
    List<TestSubscriber<Object>> clients = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      clients.add(submit());
    }
    clients.get(2).cancel();
    assertThat(started).containsExactly(0, 1);

    queries.get(0).onComplete();
    queries.get(1).onError(FreshetException.invalidQuery("division by zero"));
    clients.get(3).cancel();

    assertThat(started).containsExactly(0, 1, 3, 4, 5);
  }

  @Test
  void aFullQueueRefusesUntilItMoves() {
    for (int i = 0; i < 2 + Admission.MAX_WAITING; i++) {
      submit().assertNoErrors();
    }
    submit().assertError(e -> FreshetException.from(e).reason() == Reason.RATE_LIMIT_EXCEEDED);

    queries.getFirst().onComplete();

    submit().assertNoErrors();
    assertThat(started).containsExactly(0, 1, 2);
  }
}
