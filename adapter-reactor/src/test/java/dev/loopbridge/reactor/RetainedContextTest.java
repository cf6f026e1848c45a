package dev.loopbridge.reactor;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Promise;
import dev.loopbridge.ReturnWhen;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.contract.Steps;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** A finished future that somebody caches does not keep its request's Context alive. */
class RetainedContextTest extends Fixture {
  enum Cached {
    TASK(() -> createTask(() -> RESULT)),
    FAILED_TASK(() -> createTask(() -> raise(new IOException()))),
    CANCELLED_TASK(() -> {
      Task<Integer> task = createTask(Steps::hang);
      turns();
      task.cancel();
      return task;
    }),
    GROUP_CHILD(() -> taskGroup(group -> group.createTask(() -> RESULT))),
    READY_SOURCE(() -> toFuture(Mono.just(1))),
    LATE_SOURCE(() -> toFuture(Mono.delay(ofMillis(1)))),
    FAILED_SOURCE(() -> toFuture(Mono.error(new IOException()).hide())),
    GATHER(() -> gather(() -> 1, toFuture(Mono.just(2)))),
    SHIELD(() -> shield(() -> RESULT)),
    PROMISE(() -> {
      Promise<Integer> promise = EventLoop.current().createFuture();
      promise.addDoneCallback(done -> {});
      promise.complete(RESULT);
      return promise;
    });

    @SuppressWarnings("ImmutableEnumChecker") // It has no state.
    private final Coroutine<Future<?>> start;

    Cached(Coroutine<Future<?>> start) {
      this.start = start;
    }
  }

  @Test
  void aCachedFutureLetsGoOfItsRequest() {
    List<Future<?>> cache = new ArrayList<>();
    Map<Cached, Reference<?>> requests = new EnumMap<>(Cached.class);
    for (Cached kind : Cached.values()) {
      requests.put(kind, serve(kind, cache));
    }

    eventually(
        () -> {
          System.gc();
          requests.values().removeIf(request -> request.refersTo(null));
          return requests.isEmpty();
        },
        () -> "These keep their request alive: " + requests.keySet());
    assertThat(cache).hasSameSizeAs(Cached.values()).allMatch(Future::isDone);
  }

  private static Reference<?> serve(Cached kind, List<Future<?>> cache) {
    Object request = new Object();
    mono(() -> {
          Future<?> future = kind.start.await();
          waitUntil(ReturnWhen.ALL_COMPLETED, List.of(future), null);
          cache.add(future);
          return future.outcome();
        })
        .contextWrite(Context.of("request", request))
        .block();
    return new WeakReference<>(request);
  }
}
