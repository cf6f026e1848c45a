package dev.loopbridge.spring;

import static dev.loopbridge.reactor.ReactorBridge.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/** Events that other threads record and a test waits for. */
final class Trace {
  static final Duration PATIENCE = Duration.ofSeconds(20);

  private final List<String> events = new ArrayList<>();

  synchronized void add(String event) {
    events.add(event);
    notifyAll();
  }

  synchronized List<String> all() {
    return List.copyOf(events);
  }

  synchronized void clear() {
    events.clear();
  }

  synchronized void waitFor(String event) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!events.contains(event)) {
      long left = deadline - System.nanoTime();
      if (left <= 0) {
        throw new AssertionError("No \"" + event + "\" among " + events);
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }

  /** Records "hanging", and suspends until the task is cancelled. */
  void hang() throws Exception {
    await(Mono.never().doOnSubscribe(subscription -> add("hanging")));
  }
}
