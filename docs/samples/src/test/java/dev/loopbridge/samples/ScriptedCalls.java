package dev.loopbridge.samples;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.scheduler.VirtualTimeScheduler;

/** Calls that end as a scenario says, and a timeline of what a form does with them. */
abstract class ScriptedCalls {
  enum Ending {
    VALUE,
    EMPTY,
    ERROR
  }

  /** A call of zero seconds ends inside {@code subscribe}. */
  private record Script(Ending ending, int seconds) {}

  private static final int NEVER = 3_600_000;

  private final List<String> timeline = new CopyOnWriteArrayList<>();
  private volatile Script first;
  private volatile Script second;
  private volatile boolean usedSecond;
  private int cancelAt;

  final List<String> keys = List.of("k", "l", "m");
  final Mono<String> a = Mono.defer(() -> call("a", first, 0));
  final Mono<String> b = Mono.defer(() -> callSecond("b", 0));
  final Flux<String> items =
      Flux.just("x").concatWith(Mono.defer(() -> a.delaySubscription(ofMillis(100))));

  /** Ends as {@code a} does for the key "k", and else as {@code b}. No two keys take equally long. */
  final Mono<String> load(String key) {
    int extra = key.charAt(0) % 10 * 10;
    return Mono.defer(
        () -> key.equals("k") ? call("load k", first, extra) : callSecond("load " + key, extra));
  }

  final Mono<String> close(String resource) {
    return call("close " + resource, new Script(Ending.EMPTY, 1), 0);
  }

  final void script(Ending ofA, int secondsOfA, Ending ofB, int secondsOfB) {
    first = new Script(ofA, secondsOfA);
    second = new Script(ofB, secondsOfB);
    cancelAt = NEVER;
  }

  /** Gives {@code check} the timeline of {@code form} in each scenario that can affect it. */
  final void forEachScenario(Supplier<Publisher<?>> form, Consumer<List<String>> check) {
    for (Script ofA : scripts(0, 2)) {
      for (Script ofB : scripts(0, 1, 3)) {
        script(ofA.ending(), ofA.seconds(), ofB.ending(), ofB.seconds());
        usedSecond = false;
        List<String> whole = timelineOf(form);
        check.accept(whole);
        for (int time : List.of(500, 2_500, 3_500)) {
          if (whole.stream().anyMatch(event -> timeOf(event) > time)) {
            cancelAt = time;
            check.accept(timelineOf(form));
          }
        }
        if (!usedSecond) {
          break;
        }
      }
    }
  }

  final String describeScenario() {
    return "a: " + first + ", b: " + second + ", cancel at " + cancelAt;
  }

  /** Returns the events, each after its time in milliseconds, sorted as text. */
  final List<String> timelineOf(Supplier<Publisher<?>> form) {
    timeline.clear();
    Hooks.onErrorDropped(secondFailure -> {});
    VirtualTimeScheduler time = VirtualTimeScheduler.getOrSet();
    try {
      Disposable subscription = Flux.from(form.get())
          .filter(item -> now() < cancelAt) // usingWhen sends its value even after a cancel.
          .subscribe(
              item -> note("next " + item),
              error -> note("error " + error.getClass().getSimpleName()),
              () -> note("complete"));
      time.schedule(subscription::dispose, cancelAt, MILLISECONDS);
      time.advanceTimeBy(ofHours(1));
    } finally {
      VirtualTimeScheduler.reset();
      Hooks.resetOnErrorDropped();
    }
    return timeline.stream().sorted().toList();
  }

  final long now() {
    return Schedulers.parallel().now(MILLISECONDS);
  }

  final void note(String event) {
    timeline.add(now() + " " + event);
  }

  private static int timeOf(String event) {
    return Integer.parseInt(event.substring(0, event.indexOf(' ')));
  }

  private static List<Script> scripts(int... seconds) {
    return Stream.of(Ending.values())
        .flatMap(ending -> IntStream.of(seconds).mapToObj(length -> new Script(ending, length)))
        .toList();
  }

  private Mono<String> callSecond(String name, int extraMillis) {
    usedSecond = true;
    return call(name, second, extraMillis);
  }

  private Mono<String> call(String name, Script script, int extraMillis) {
    return Mono.create(sink -> {
      note("start " + name);
      AtomicBoolean over = new AtomicBoolean();
      Runnable end = () -> {
        if (over.getAndSet(true)) {
          return;
        }
        switch (script.ending()) {
          case VALUE -> sink.success(name);
          case EMPTY -> sink.success();
          case ERROR -> sink.error(new IOException(name));
        }
      };
      if (script.seconds() == 0) {
        end.run();
        return;
      }
      sink.onCancel(() -> {
        if (!over.getAndSet(true)) {
          note("cancel " + name);
        }
      });
      Schedulers.parallel().schedule(end, script.seconds() * 1_000L + extraMillis, MILLISECONDS);
    });
  }
}
