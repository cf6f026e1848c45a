package dev.loopbridge.benchmarks.report;

import dev.loopbridge.benchmarks.AwaitBuilder;
import dev.loopbridge.benchmarks.AwaitReady;
import dev.loopbridge.benchmarks.AwaitRemote;
import dev.loopbridge.benchmarks.Batch;
import dev.loopbridge.benchmarks.CreateTask;
import dev.loopbridge.benchmarks.Emit;
import dev.loopbridge.benchmarks.Generate;
import dev.loopbridge.benchmarks.InStep;
import dev.loopbridge.benchmarks.InStepFromVirtual;
import dev.loopbridge.benchmarks.Iterate;
import dev.loopbridge.benchmarks.Layers;
import dev.loopbridge.benchmarks.Locking;
import dev.loopbridge.benchmarks.MapRemote;
import dev.loopbridge.benchmarks.MapRemoteBusy;
import dev.loopbridge.benchmarks.PeerThreads;
import dev.loopbridge.benchmarks.Queueing;
import dev.loopbridge.benchmarks.Request;
import dev.loopbridge.benchmarks.RunReady;
import dev.loopbridge.benchmarks.RxAwaitReady;
import dev.loopbridge.benchmarks.RxEmit;
import dev.loopbridge.benchmarks.RxIterate;
import dev.loopbridge.benchmarks.Subscribe;
import dev.loopbridge.benchmarks.SwitchTasks;
import dev.loopbridge.benchmarks.TimedRequest;
import dev.loopbridge.benchmarks.ToThread;
import dev.loopbridge.benchmarks.VertxItems;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A benchmark class, and the peers that its {@code loopbridge} method is compared with. */
record Row(String id, Class<? extends Batch> type, String work, List<Peer> peers) {
  /** A benchmark method, and the ratio to it that Loopbridge should stay under, if any. */
  record Peer(String method, String name, @Nullable Double limit) {}

  static final String THREAD = PeerThreads.VIRTUAL ? "virtual thread" : "platform thread";

  static final List<Row> ALL = List.of(
      new Row(
          "ready",
          AwaitReady.class,
          "await `Mono.just(i).map(...)`, already ready",
          List.of(
              kotlin("`awaitSingle()`", 0.35), operators("`concatMap`"), blocking("`block()`"))),
      new Row(
          "iterate",
          Iterate.class,
          "iterate `Flux.range(...).hide()`",
          List.of(kotlin("`asFlow()`", 0.25), operators("`collect`"), blocking("`toIterable()`"))),
      new Row(
          "emit",
          Emit.class,
          "`emit` into a `flux` with demand",
          List.of(
              kotlin("`flux { send }`", 0.45),
              new Peer("kotlinFlow", "Kotlin, `flow { emit }.asFlux()`", null),
              operators("`generate`"),
              blocking("`Flux.create`"))),
      new Row(
          "rx-ready",
          RxAwaitReady.class,
          "await `Single.just(i).map(...)`, already ready",
          List.of(
              kotlin("`await()`", 0.35),
              operators("`concatMapSingle`"),
              blocking("`blockingGet()`"))),
      new Row(
          "rx-iterate",
          RxIterate.class,
          "iterate `Flowable.range(...).hide()`",
          List.of(
              kotlin("`asFlow()`", 0.25),
              operators("`collect`"),
              blocking("`blockingIterable()`"))),
      new Row(
          "rx-emit",
          RxEmit.class,
          "`emit` into a `flowable` with demand",
          List.of(
              kotlin("`rxFlowable { send }`", 0.45),
              new Peer("kotlinFlow", "Kotlin, `flow { emit }.asFlowable()`", null),
              operators("`generate`"),
              blocking("`Flowable.create`"))),
      new Row(
          "remote",
          AwaitRemote.class,
          "await a Mono that completes on another thread",
          List.of(kotlin("`awaitSingle()`", 1.0), operators("`concatMap`"), blocking("`block()`"))),
      new Row(
          "mono",
          Subscribe.class,
          "`mono(() -> i)`, 256 in flight",
          List.of(
              kotlin("`mono { i }`", 1.5),
              operators("`fromCallable`"),
              new Peer("subscribeOn", "operators, `fromCallable` on `parallel()`", null),
              blocking("`fromCallable`"))),
      new Row(
          "request",
          Request.class,
          "a request: one await, then `gather` of three, 256 in flight",
          List.of(
              kotlin("three `async`", 0.75),
              operators("`flatMap` and `zip`"),
              blocking("`block()`"))),
      againstKotlin(
          "nested", AwaitBuilder.class, "await `mono(() -> i)` in a body", "`mono { i }`", 0.5),
      new Row(
          "layers",
          Layers.class,
          "a request through three builders, with two remote awaits; 256 in flight",
          List.of(kotlin("three `mono`", 0.75), blocking("`block()`"))),
      new Row(
          "timeout",
          TimedRequest.class,
          "a request of one remote await under `withTimeout`; 256 in flight",
          List.of(kotlin("`withTimeout`", 1.0), blocking("`block(limit)`"))),
      againstKotlin("run", RunReady.class, "`run` of a ready await", "`runBlocking`", 1.5),
      new Row(
          "map",
          MapRemote.class,
          "`mapConcurrent` over remote awaits, 64 at a time",
          List.of(
              kotlin("`flatMapMerge`", 1.25),
              new Peer("kotlinLoop", "Kotlin, `flatMapMerge` in `runBlocking`", null),
              new Peer("tasks", "64 plain tasks of ours", null),
              new Peer("thread", THREAD + ", 64 that take turns", null),
              blocking("64 that call `block()`"))),
      new Row(
          "map-busy",
          MapRemoteBusy.class,
          "the same, for four lists side by side",
          List.of(kotlin("`flatMapMerge`", null), blocking("64 each that call `block()`"))),
      new Row(
          "to-thread",
          ToThread.class,
          "`toThread`, with pooled threads",
          List.of(
              kotlin("`withContext(IO)` in `runBlocking`", 1.25),
              new Peer("kotlinPool", "Kotlin, `withContext(IO)` on `Dispatchers.Default`", null))),
      new Row(
          "queue",
          Queueing.class,
          "a producer and a consumer over an `AsyncQueue` of 64",
          List.of(
              kotlin("`Channel` in `runBlocking`", 1.25),
              new Peer("kotlinPool", "Kotlin, `Channel` on `Dispatchers.Default`", null))),
      againstKotlin("lock", Locking.class, "an uncontended `AsyncLock`", "`Mutex`", 0.5),
      againstKotlin(
          "generate", Generate.class, "an item of `generate`", "a rendezvous `Channel`", 4.0),
      new Row(
          "in-step",
          InStep.class,
          "subscribe in step, from a platform thread",
          List.of(new Peer("thread", THREAD + ", start and join", 1.3))),
      new Row(
          "in-step-virtual",
          InStepFromVirtual.class,
          "subscribe in step, from a " + THREAD,
          List.of(new Peer("thread", THREAD + ", start and join", 1.3))),
      new Row(
          "create",
          CreateTask.class,
          "create a task and await it",
          List.of(
              new Peer("thread", THREAD + ", start and join", 1.3),
              kotlin("`async` in `runBlocking`", null),
              new Peer("kotlinPool", "Kotlin, `async` on `Dispatchers.Default`", null))),
      new Row(
          "switch",
          SwitchTasks.class,
          "switch between two tasks",
          List.of(
              new Peer("thread", THREAD + ", park and unpark", 1.3),
              kotlin("`yield()` in `runBlocking`", null))),
      new Row(
          "vertx-item",
          VertxItems.class,
          "iterate a Vert.x stream on its own context",
          List.of(kotlin("`toReceiveChannel`", null), operators("`collect`"))));

  private static Row againstKotlin(
      String id, Class<? extends Batch> type, String work, String how, @Nullable Double limit) {
    return new Row(id, type, work, List.of(kotlin(how, limit)));
  }

  private static Peer kotlin(String how, @Nullable Double limit) {
    return new Peer("kotlin", "Kotlin, " + how, limit);
  }

  private static Peer operators(String how) {
    return new Peer("operators", "operators, " + how, null);
  }

  private static Peer blocking(String how) {
    return new Peer("blocking", THREAD + ", " + how, null);
  }
}
