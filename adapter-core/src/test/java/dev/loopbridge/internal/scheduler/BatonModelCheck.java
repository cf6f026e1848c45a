package dev.loopbridge.internal.scheduler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.internal.task.FutureState;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;

/**
 * In each interleaving that Lincheck tries, the baton never has two holders and no wake-up is lost.
 *
 * <p>Lincheck rewrites the classes of its JVM, so this runs alone: {@code -Dtest=BatonModelCheck}.
 */
class BatonModelCheck {
  private static final int INTERLEAVINGS = Integer.getInteger("stress.interleavings", 500);

  @SuppressWarnings("UnusedVariable")
  private static volatile Object published;

  /** The inbox alone has so few steps that the search gets as deep as two holders would need. */
  @Test
  void theInboxGivesTheBatonToOneThreadAtATime() {
    check(model -> {
      Inbox inbox = shared(new Inbox());
      AtomicInteger holders = new AtomicInteger();
      AtomicInteger mostHolders = new AtomicInteger();
      AtomicInteger steps = new AtomicInteger();
      Runnable guest = () -> {
        if (!inbox.postOrTakeBaton(new Action(RunOn.ANY_THREAD, () -> {}))) {
          steps.incrementAndGet();
          do {
            mostHolders.accumulateAndGet(holders.incrementAndGet(), Math::max);
            for (Step step = inbox.drain(); step != null; step = step.next) {
              steps.incrementAndGet();
            }
            holders.decrementAndGet();
          } while (!inbox.tryRelease());
        }
      };
      model.inParallel(guest, guest);
      assertEquals(1, mostHolders.get(), "holders at once");
      assertEquals(2, steps.get(), "steps that reached a holder");
    });
  }

  @Test
  void guestsPostAtOnce() {
    check(model -> {
      model.inParallel(
          () -> {
            model.post(RunOn.ANY_THREAD, "a1");
            model.post(RunOn.ANY_THREAD, "a2");
          },
          () -> model.post(RunOn.ANY_THREAD, "b1"),
          () -> model.post(RunOn.ANY_THREAD, "c1"));
      model.assertTurns("a1", "a2", "b1", "c1");
    });
  }

  @Test
  void aGuestHandsOverToACallbackThread() {
    check(model -> {
      model.inParallel(() -> model.post(RunOn.CALLBACK_THREAD, "a1"), () -> {
        model.post(RunOn.ANY_THREAD, "b1");
        model.post(RunOn.CALLBACK_THREAD, "b2");
      });
      model.assertTurns("a1", "b1", "b2");
    });
  }

  @Test
  void aTaskIsWokenAsItSuspends() {
    check(model -> {
      FutureState<String> future = shared(new FutureState<>(model.loop, null));
      model.start(task -> {
        model.hold("a1");
        model.hold(task.suspension.await(future));
      });
      model.inParallel(() -> future.complete("a2"));
      model.assertTurns("a1", "a2");
    });
  }

  @Test
  void twoTasksTakeTurnsWhileAGuestPosts() {
    check(model -> {
      model.startYielding("a");
      model.startYielding("b");
      model.inParallel(() -> model.post(RunOn.ANY_THREAD, "c1"));
      model.assertTurns("a1", "a2", "b1", "b2", "c1");
    });
  }

  private static void check(Consumer<ModelledLoop> scenario) {
    scenario.accept(new ModelledLoop()); // Starts the JVM's one timer thread outside the model.
    Lincheck.runConcurrentTest(INTERLEAVINGS, () -> scenario.accept(shared(new ModelledLoop())));
  }

  /**
   * Lincheck does not switch threads at an object that it believes to be one thread's own, and it
   * does not see an object escape through a lambda.
   */
  private static <T> T shared(T object) {
    published = object;
    return object;
  }
}
