package dev.loopbridge.vertx;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.PATIENCE;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.startThread;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.single;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.EventLoop;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.subjects.SingleSubject;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** A Vert.x event loop and another thread never stand still, each waiting for the other. */
class StallTest extends VertxFixture {
  @Test
  void aBodyAwaitsABodyThatSubscribeOnHasTakenOffTheContext() throws Exception {
    Single<Long> answerOfTheContext = Single.create(
        emitter -> context.runOnContext(any -> vertx.setTimer(2, emitter::onSuccess)));
    Single<Long> apart = single(() -> await(answerOfTheContext)).subscribeOn(Schedulers.io());

    assertNeverStalls(single(() -> await(apart)), 1);
  }

  @Test
  void bodiesShareALoopThatBelongsToNoContext() throws Exception {
    Single<Integer> shared = single(EventLoop.create(), () -> {
      sleep(ofMillis(1));
      return RESULT;
    });

    assertNeverStalls(
        single(() -> {
          for (int i = 0; i < 10; i++) {
            await(vertxTimer());
            await(shared);
          }
          return RESULT;
        }),
        8);
  }

  @Test
  void aThreadAnswersABodyWhileItHoldsALockThatAHandlerWaitsFor() throws Exception {
    assertNeverStalls(
        Single.defer(() -> {
          SingleSubject<Integer> answer = SingleSubject.create();
          context.runOnContext(any -> answerUnderALockThatThisHandlerNeeds(answer));
          return single(() -> await(answer));
        }),
        1);
  }

  private static void answerUnderALockThatThisHandlerNeeds(SingleSubject<Integer> answer) {
    Object lock = new Object();
    CountDownLatch locked = new CountDownLatch(1);
    startThread(() -> {
      synchronized (lock) {
        locked.countDown();
        answer.onSuccess(RESULT);
      }
    });
    eventually(() -> locked.getCount() == 0, () -> "The lock was never taken");
    synchronized (lock) {
      assertEquals(RESULT, answer.getValue());
    }
  }

  private void assertNeverStalls(Single<?> round, int atOnce) throws Exception {
    long ended = startOnContext(() -> Flowable.rangeLong(0, ROUNDS)
            .flatMapSingle(any -> vertxTimer().flatMap(tick -> round), false, atOnce)
            .count())
        .get(PATIENCE.toNanos(), NANOSECONDS);

    assertEquals(ROUNDS, ended);
    assertEquals(List.of(), warnings.messagesWith(""));
  }
}
