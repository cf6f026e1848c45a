package dev.loopbridge.tour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFlux;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.rxjava.RxBridge.toObservable;
import static dev.loopbridge.test.MigrationCheck.assertSameBehaviour;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.loopbridge.Awaitable;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import io.reactivex.rxjava3.core.Single;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/** Runs six small programs, and prints what happens in each. */
public final class Tour {
  private final Consumer<String> out;

  Tour(Consumer<String> out) {
    this.out = out;
  }

  public static void main(String[] args) throws Exception {
    Tour tour = new Tour(System.out::println);
    System.out.println("1. Three sleeps of 200 ms (+ starts, - ends)");
    tour.threeSleeps();
    System.out.println("\n2. A limit of 100 ms on a job of 400 ms");
    tour.timeouts();
    System.out.println("\n3. A coroutine awaits Monos of HTTP calls, and a Single");
    tour.awaitingPublishers();
    System.out.println("\n4. Tasks of 300, 100 and 200 ms, streamed as they finish");
    tour.streamingTasks();
    System.out.println("\n5. Disposing of a Mono that awaits a Single that awaits Mono.never()");
    tour.disposing();
    System.out.println("\n6. The migration check, on a rewrite with a slip and then without it");
    tour.checkingAMigration();
  }

  void threeSleeps() throws Exception {
    timeSleeps("in turn", naps -> () -> {
      for (Coroutine<String> nap : naps) {
        await(nap);
      }
    });
    timeSleeps("as tasks", naps -> () -> {
      List<Task<String>> tasks = naps.stream().map(nap -> createTask(nap)).toList();
      for (Task<String> task : tasks) {
        await(task);
      }
    });
    timeSleeps("gather", naps -> () -> await(gather(naps)));
  }

  void timeouts() throws Exception {
    run(() -> {
      Task<String> exposed = createTask(job("saved", 400));
      waitBriefly("waitFor(job)", exposed);
      say("  the job is cancelled: " + exposed.isCancelled());

      Task<String> shielded = createTask(job("saved", 400));
      waitBriefly("waitFor(shield(job))", shield(shielded));
      say("  the job is cancelled: " + shielded.isCancelled());
      say("  its result: " + await(shielded));
    });
  }

  void awaitingPublishers() throws IOException {
    try (Shop shop = new Shop()) {
      Mono<String> summary = mono(() -> {
        String user = awaitSingle(shop.get("/users/7"));
        say("GET /users/7: " + user);
        List<String> account = await(
            gather(toFuture(shop.get("/orders/" + user)), toFuture(shop.get("/credit/" + user))));
        say("GET /orders/" + user + " and /credit/" + user + ", at once: " + account);
        String currency = await(Single.just("EUR").delay(50, MILLISECONDS));
        say("a Single: " + currency);
        return user + " has " + account.get(0) + " orders and " + account.get(1) + " " + currency;
      });
      say("the coroutine, as a Mono: " + summary.block());
    }
  }

  void streamingTasks() {
    try (EventLoop loop = EventLoop.create()) {
      Consumer<String> fromFlux = arrivals("Flux");
      toFlux(threeTasks(loop)).doOnNext(fromFlux).blockLast();

      Consumer<String> fromObservable = arrivals("Observable");
      toObservable(threeTasks(loop)).blockingForEach(fromObservable::accept);
    }
  }

  void disposing() throws InterruptedException {
    CountDownLatch requested = new CountDownLatch(1);
    CompletableFuture<SignalType> sourceEnd = new CompletableFuture<>();
    CompletableFuture<String> cleanUp = new CompletableFuture<>();

    Mono<String> source = Mono.<String>never()
        .doOnRequest(count -> requested.countDown())
        .doFinally(sourceEnd::complete);
    Single<String> inner = single(() -> awaitSingle(source));
    Mono<String> outer = mono(() -> {
      try {
        return await(inner);
      } finally {
        cleanUp.complete("the outer coroutine ran its finally block");
      }
    });

    Disposable subscription = outer.subscribe();
    requested.await();
    say("the innermost source has a subscriber; disposing");
    subscription.dispose();
    say("the innermost source ended with: " + sourceEnd.join());
    say(cleanUp.join());
  }

  void checkingAMigration() {
    say("the chain: prices.find(sku).flatMap(prices::withTax)");
    say("the body:  await(prices.withTax(awaitSingle(prices.find(sku))))");
    check(Rewrite::hastyBody);
    say("the body, made to return null when find is empty:");
    check(Rewrite::body);
  }

  private void check(Function<Rewrite.Prices, Mono<Long>> body) {
    try {
      assertSameBehaviour(
          probe -> Rewrite.chain(probe.watch(Rewrite.Prices.class, Rewrite.FAKE)),
          probe -> body.apply(probe.watch(Rewrite.Prices.class, Rewrite.FAKE)));
      say("  Both forms behave the same.");
    } catch (AssertionError difference) {
      String.valueOf(difference.getMessage()).lines().forEach(line -> say("  " + line));
    }
  }

  private void timeSleeps(String label, Function<List<Coroutine<String>>, Coroutine.OfVoid> program)
      throws Exception {
    List<String> events = new ArrayList<>(); // The tasks of one loop need no lock.
    List<Coroutine<String>> naps = List.of(nap("a", events), nap("b", events), nap("c", events));
    Coroutine.OfVoid body = program.apply(naps);
    run(() -> {
      long start = System.nanoTime();
      body.await();
      say("%-8s  %s  %s".formatted(label, String.join(" ", events), since(start)));
    });
  }

  private void waitBriefly(String label, Awaitable<String> operand) throws Exception {
    long start = System.nanoTime();
    try {
      say(label + " returned " + waitFor(operand, ofMillis(100)));
    } catch (TimeoutException e) {
      say(label + " timed out after " + since(start));
    }
  }

  private Consumer<String> arrivals(String label) {
    long start = System.nanoTime();
    return item -> say("%-10s  %-6s  after %s".formatted(label, item, since(start)));
  }

  private void say(String line) {
    out.accept("   " + line);
  }

  private static Coroutine<String> nap(String name, List<String> events) {
    return () -> {
      events.add("+" + name);
      sleep(ofMillis(200));
      events.add("-" + name);
      return name;
    };
  }

  private static Coroutine<String> job(String result, int millis) {
    return () -> {
      sleep(ofMillis(millis));
      return result;
    };
  }

  private static List<Task<String>> threeTasks(EventLoop loop) {
    return List.of(
        loop.createTask(job("slow", 300)),
        loop.createTask(job("quick", 100)),
        loop.createTask(job("middle", 200)));
  }

  private static String since(long startNanos) {
    return Duration.ofNanos(System.nanoTime() - startNanos).toMillis() + " ms";
  }
}
