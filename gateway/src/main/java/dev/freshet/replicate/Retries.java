package dev.freshet.replicate;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Paces the attempts at something that may come back, such as a server that is restarting.
public final class Retries {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  private final Duration patience;
  private final Consumer<String> log;
  private @Nullable Instant failingSince;
  private Duration pause = FIRST_PAUSE;
  private String lastCause = "";

  public Retries(Duration patience, Consumer<String> log) {
    this.patience = patience;
    this.log = log;
  }

  /// Waits for the next attempt.
  ///
  /// @throws FreshetException `failure`, if it is there to stay or patience has run out
  public void pauseAfter(FreshetException failure) {
    Instant now = Instant.now();
    failingSince = requireNonNullElse(failingSince, now);
    if (failure.reason() != Reason.BACKEND_ERROR || !now.isBefore(failingSince.plus(patience))) {
      throw failure;
    }
    if (!lastCause.equals(failure.getMessage())) {
      lastCause = failure.getMessage();
      log.accept("Trying again: " + lastCause);
    }
    sleep(pause);
    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
  }

  public void succeeded() {
    failingSince = null;
    pause = FIRST_PAUSE;
    lastCause = "";
  }

  public static void sleep(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException _) {
      throw new FreshetException(Reason.STOPPED, "Stopped");
    }
  }
}
