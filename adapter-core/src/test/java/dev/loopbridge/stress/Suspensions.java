package dev.loopbridge.stress;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Promise;
import dev.loopbridge.ReturnWhen;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.contract.Trait;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.sync.AsyncCondition;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.Permit;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** One short use of each way to suspend, by name. Each can be repeated, also after it has failed. */
final class Suspensions {
  private static final Duration INSTANT = Duration.ofNanos(1);
  private static final Duration LONG = Duration.ofHours(1);
  /** Only about one round in fifteen makes a virtual thread overflow as it waits for the timer's lock. */
  private static final int CONTENDED_ROUNDS = ThreadKind.chosen() == ThreadKind.VIRTUAL ? 60 : 1;

  private Suspensions() {}

  static Map<String, Coroutine.OfVoid> ofCore() {
    Map<String, Coroutine.OfVoid> kinds = new LinkedHashMap<>();
    Coroutine<Integer> one = () -> 1;
    kinds.put("yield", () -> sleep(Duration.ZERO));
    kinds.put("sleep", () -> sleep(Duration.ofNanos(20_000)));
    Coroutine.OfVoid contended = besideOtherTimers(() -> sleep(Duration.ofNanos(20_000)));
    for (int round = 1; round <= CONTENDED_ROUNDS; round++) {
      kinds.put("sleep beside other timers, round " + round, contended);
    }
    kinds.put("task", () -> createTask(one).await());
    kinds.put("promise", () -> {
      Promise<Integer> promise = EventLoop.current().createFuture();
      EventLoop.current().callSoon(() -> promise.complete(1));
      promise.await();
    });
    kinds.put("cancel", () -> {
      Task<Integer> task = createTask(Steps::hang);
      sleep(Duration.ZERO);
      task.cancel();
      waitUntil(ReturnWhen.ALL_COMPLETED, List.of(task), null);
    });
    kinds.put("stage", () -> {
      CompletableFuture<Integer> stage = new CompletableFuture<>();
      createTask(() -> stage.complete(1));
      Async.await(stage);
    });
    EventLoop other = EventLoop.create();
    kinds.put("other loop", () -> other.createTask(one).await());
    kinds.put("toThread", () -> toThread(() -> 1));
    kinds.put("gather", () -> gather(one, one).await());
    kinds.put("shield", () -> shield(one).await());
    kinds.put("zip", () -> zip(one, one, Integer::sum));
    kinds.put("race", () -> Async.race(one, Steps::hang));
    kinds.put("mapConcurrent", () -> mapConcurrent(List.of(1, 2), 1, item -> item));
    kinds.put("taskGroup", () -> runTaskGroup(group -> group.createTask(one)));
    kinds.put("asCompleted", () -> asCompleted(List.of(one)).forEachRemaining(done -> {}));
    kinds.put("generate", () -> generate(out -> out.emit(1)).forEachRemaining(item -> {}));
    kinds.put("waitFor", () -> waitFor(createTask(one), LONG));
    kinds.put("timeout", () -> {
      try {
        withTimeout(INSTANT, () -> sleep(LONG));
      } catch (TimeoutException expected) {
        // The way out that is being tried.
      }
    });
    kinds.put("event", () -> {
      AsyncEvent event = new AsyncEvent();
      createTask(event::set);
      event.await();
    });
    kinds.put("queue", () -> {
      AsyncQueue<Integer> queue = new AsyncQueue<>();
      createTask(() -> queue.put(1));
      queue.take();
    });
    kinds.put("lock", () -> {
      AsyncLock lock = new AsyncLock();
      Permit first = lock.acquire();
      createTask(first::close);
      lock.acquire().close();
    });
    kinds.put("condition", () -> {
      AsyncLock lock = new AsyncLock();
      AsyncCondition condition = new AsyncCondition(lock);
      try (Permit held = lock.acquire()) {
        createTask(() -> {
          try (Permit alsoHeld = lock.acquire()) {
            condition.signalAll();
          }
        });
        condition.await();
      }
    });
    return kinds;
  }

  static Map<String, Coroutine.OfVoid> of(Bridge bridge) {
    Map<String, Coroutine.OfVoid> kinds = new LinkedHashMap<>();
    // One form for each path through the library.
    for (Trait trait : List.of(Trait.ONLY, Trait.FUTURE, Trait.EACH)) {
      AwaitForm form = first(bridge.all(AwaitForm.class), trait);
      // As a long chain of operators does, this needs more stack than the await has made sure of.
      kinds.put(form.name() + ", deep", () -> form.await(Source.of(1).inRequest(Headroom::ensure)));
      kinds.put(form.name() + ", ready", () -> form.await(Source.of(1)));
      kinds.put(form.name() + ", later", () -> {
        Source source = Source.manual();
        createTask(() -> {
          if (source.requested() > 0) {
            source.emitAndComplete();
          }
        });
        form.await(source);
      });
    }
    AwaitForm awaitOne = first(bridge.all(AwaitForm.class), Trait.ONLY);
    BuilderForm builder = bridge.all(BuilderForm.class).get(0);
    kinds.put("nested " + builder.name(), () -> awaitOne.await(builder.of(() -> 1)));
    return kinds;
  }

  /** All loops share a timer, and a virtual thread can be too deep to wait for its lock. */
  private static Coroutine.OfVoid besideOtherTimers(Coroutine.OfVoid suspension) {
    EventLoop other = EventLoop.create();
    AtomicInteger toSet = new AtomicInteger();
    Thread setter = new Thread(() -> {
      while (true) {
        while (toSet.getAndDecrement() > 0) {
          other.callLater(LONG, () -> {}).cancel();
        }
        LockSupport.park();
      }
    });
    setter.setDaemon(true);
    setter.start();
    return () -> {
      Headroom.ensure();
      toSet.set(200);
      LockSupport.unpark(setter);
      suspension.await();
    };
  }

  private static <F extends Form> F first(List<F> forms, Trait trait) {
    return forms.stream().filter(form -> form.is(trait)).findFirst().orElseThrow();
  }
}
