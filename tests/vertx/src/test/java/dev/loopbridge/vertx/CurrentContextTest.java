package dev.loopbridge.vertx;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.single;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.EventLoop;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.ThreadingModel;
import io.vertx.rxjava3.core.AbstractVerticle;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Which bodies belong to a context, and what they find in it. */
class CurrentContextTest extends VertxFixture {
  @Test
  void theLocalOfARequestIsThereInTheBodyItsSourcesAndDownstream() throws Exception {
    Single<String> body = single(() -> {
      sleep(ofMillis(1));
      String inTask = createTask(CurrentContextTest::user).await();
      String inSource = await(Single.fromCallable(CurrentContextTest::user));
      String inNested = await(single(() -> {
            await(Single.timer(1, TimeUnit.MILLISECONDS));
            return user();
          })
          .hide());
      return String.join(" ", user(), inTask, inSource, inNested);
    });
    int port = serveWithUser(body);

    assertEquals("/ada /ada /ada /ada /ada", get(port, "/ada"));
    assertEquals("/bob /bob /bob /bob /bob", get(port, "/bob"));
  }

  @Test
  void afterATimerABodyFindsTheLocalAsItsChainDoes() throws Exception {
    int chain = serveWithUser(vertxTimer().map(any -> user()));
    int body = serveWithUser(single(() -> {
      await(vertxTimer());
      return user();
    }));

    assertEquals("/ada /ada", get(chain, "/ada"));
    assertEquals("/ada /ada", get(body, "/ada"));
  }

  @Test
  void aBodyThatFollowsAnotherBelongsToTheSameContext() {
    Single<Boolean> second = Single.fromPublisher(mono(this::isOnTheContextAfterASleep));

    Single<Boolean> both =
        single(this::isOnTheContextAfterASleep).flatMap(first -> second.map(next -> first && next));

    assertTrue(onContext(() -> both));
  }

  @Test
  void subscribeOnTakesABodyOffTheContext() {
    assertFalse(
        onContext(() -> single(this::isOnTheContextAfterASleep).subscribeOn(Schedulers.io())));
  }

  @Test
  void behindSubscribeOnABodyCanBeWaitedForOnTheEventLoop() {
    Single<Boolean> apart = single(this::isOnTheContextAfterASleep).subscribeOn(Schedulers.io());

    assertFalse(onContext(() -> Single.just(apart.blockingGet())));
  }

  /** This shows something where threads are pooled. */
  @Test
  void aThreadThatServedTheContextBringsNoneToItsNextBody() {
    for (int i = 0; i < 20; i++) {
      assertTrue(onContext(() -> single(this::isOnTheContextAfterASleep)));
      assertTrue(single(() -> io.vertx.core.Vertx.currentContext() == null).blockingGet());
    }
  }

  @Test
  void toThreadRunAndAGivenLoopHaveNoContext() {
    Single<Boolean> hidden = single(this::isOnTheContextAfterASleep).hide();

    assertFalse(onContext(() -> single(() -> toThread(this::isOnTheContext))));
    assertFalse(onContext(() -> single(() -> run(() -> await(hidden)))));
    assertFalse(onContext(() -> single(EventLoop.create(), this::isOnTheContextAfterASleep)));
  }

  @Test
  void aBodyInExecuteBlockingCanBeWaitedForAsBefore() {
    Single<Boolean> body = single(this::isOnTheContextAfterASleep);

    assertFalse(
        onContext(() -> vertx.<Boolean>rxExecuteBlocking(body::blockingGet).toSingle()));
  }

  @Test
  void aBodyOfAWorkerVerticleCanBeWaitedForAsBefore() {
    AbstractVerticle worker = new AbstractVerticle() {
      @Override
      public void start() {
        trace.add("context: "
            + single(() -> {
                  sleep(ofMillis(1));
                  return io.vertx.core.Vertx.currentContext() != null;
                })
                .blockingGet());
      }
    };

    vertx
        .rxDeployVerticle(worker, new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER))
        .ignoreElement()
        .blockingAwait();

    trace.assertIs("context: false");
  }

  /** Makes the path the user. Answers with the item of {@code work}, and then the user downstream. */
  private int serveWithUser(Single<String> work) {
    return serve(request -> {
      USER.put(io.vertx.core.Vertx.currentContext(), request.path());
      return work.flatMapCompletable(found -> request.response().rxEnd(found + " " + user()));
    });
  }

  private boolean isOnTheContextAfterASleep() {
    sleep(ofMillis(1));
    return isOnTheContext();
  }

  private boolean isOnTheContext() {
    return io.vertx.core.Vertx.currentContext() == context;
  }

  private static String user() {
    Context current = io.vertx.core.Vertx.currentContext();
    return current == null ? "no context" : USER.get(current);
  }
}
