package dev.loopbridge.stress;

import static dev.loopbridge.Async.currentTask;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Ledger;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.contract.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;

/** One subscription in a race, and all that becomes of it. */
final class Round {
  /** The ways to stop a body from another thread. */
  enum Stop {
    SUBSCRIBER,
    TASK,
    LOOP
  }

  final SplittableRandom random;
  final StartLine line;
  final Ledger ledger = new Ledger();
  final Tracer failure = new Tracer();
  final Probe probe;

  private final Bridge bridge;
  private final Executor helper;
  private final List<FutureTask<Void>> helped = new ArrayList<>();
  private final List<String> choices = new ArrayList<>();
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);

  // Published by started.
  private EventLoop loop;
  private Task<?> task;

  Round(int number, Bridge bridge, Executor helper) {
    this.random = new SplittableRandom(number);
    this.line = new StartLine(random);
    this.bridge = bridge;
    this.helper = helper;
    choices.add("round " + number);
    this.probe = new Probe(0, new Journal<>()) {
      @Override
      public void onError(Throwable error) {
        Tracer.note(error, "delivered");
        super.onError(error);
      }
    };
  }

  <T> T oneOf(List<T> options) {
    T choice = options.get(random.nextInt(options.size()));
    choices.add(choice instanceof Form form ? form.name() : choice.toString());
    return choice;
  }

  Stop anyStop() {
    return oneOf(List.of(Stop.values()));
  }

  /** Returns {@code body}, made to tell this round its task, its loop, its start and its end. */
  Coroutine<Integer> watched(Coroutine<Integer> body) {
    return () -> {
      loop = EventLoop.current();
      task = currentTask();
      started.countDown();
      try {
        return body.await();
      } finally {
        ended.countDown();
      }
    };
  }

  void subscribe(Publisher<Integer> publisher, long demand) {
    bridge.subscribe(publisher, probe, ledger::discard);
    if (demand > 0) {
      probe.request(demand);
    }
  }

  void blockUntilStarted() {
    StartLine.blockOn(started, "the start of the body");
  }

  /** Runs {@code left} on another thread and {@code right} on this one, at about the same time. */
  void race(Runnable left, Runnable right) {
    FutureTask<Void> job = new FutureTask<>(
        () -> {
          line.crossLeft();
          left.run();
        },
        null);
    helped.add(job);
    helper.execute(job);
    line.crossRight();
    right.run();
  }

  void stop(Stop how) {
    switch (how) {
      case SUBSCRIBER -> probe.cancel();
      case TASK -> task.cancel();
      case LOOP -> loop.close();
    }
  }

  /** Waits for the other thread's part, and throws what that threw. */
  void joinHelper() throws Exception {
    for (FutureTask<Void> job : helped) {
      job.get(Steps.PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  /**
   * Waits until nothing more can happen, and returns the last signal. There is exactly one, unless
   * the subscriber cancelled, when there may be none.
   */
  String settle(Stop how) {
    StartLine.blockOn(ended, "the end of the body");
    if (how != Stop.SUBSCRIBER) {
      probe.blockUntilEnded();
    }
    loop.close(); // Returns once the loop is idle. Any sooner, it would make up for a lost cancel.
    return lastSignal();
  }

  String lastSignal() {
    probe.assertNoBreach();
    return probe.hasEnded()
        ? probe.blockUntilEnded().map(error -> error.getClass().getSimpleName()).orElse("complete")
        : "none";
  }

  /** Asserts that produced = delivered + discarded. With no discard hook, items can only go. */
  void assertAccountsFor(Form form, int produced) {
    List<Integer> seen = Stream.of(probe.items, ledger.delivered, ledger.discarded)
        .flatMap(journal -> journal.entries().stream())
        .sorted()
        .toList();
    List<Integer> expected = IntStream.rangeClosed(1, produced)
        .boxed()
        .filter(item -> form.is(Trait.DISCARDS) || seen.contains(item))
        .toList();
    assertEquals(expected, seen, "delivered and discarded");
  }

  @Override
  public String toString() {
    return String.join(", ", choices);
  }
}
