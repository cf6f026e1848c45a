package dev.loopbridge.stress;

import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.startThread;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Trait;
import dev.loopbridge.internal.scheduler.Scheduler;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.Permit;
import org.reactivestreams.Publisher;

/**
 * A program that wakes a task from another thread whose stack is nearly full, and fails if that
 * wedges the loop. Each try is made one frame further from the end of the stack.
 */
final class OutsideOverflows {
  private enum Wake {
    SIGNAL,
    DISPOSE,
    PERMIT
  }

  // After this many frames in a row with room enough, the rest have it too.
  private static final int CLEAR_FRAMES = 12;

  private final Runnable wake;
  private int framesToGo;
  private boolean overflowed;

  private OutsideOverflows(Runnable wake, int framesToGo) {
    this.wake = wake;
    this.framesToGo = framesToGo;
  }

  /** Takes a bridge's description. */
  public static void main(String[] arguments) throws Exception {
    Bridge bridge = Fork.bridge(arguments[0]);
    for (Wake wake : Wake.values()) {
      tryAt(bridge, wake, -1); // A class that is first loaded on a full stack is lost for good.
      int overflows = 0;
      for (int frame = 0, clear = 0; clear < CLEAR_FRAMES; frame++) {
        boolean overflowed = tryAt(bridge, wake, frame);
        overflows += overflowed ? 1 : 0;
        clear = overflowed ? 0 : clear + 1;
      }
      assertTrue(overflows > 0, wake + " never overflowed");
    }
    System.out.println("survived");
  }

  /** Returns whether the stack overflowed. A negative {@code frame} leaves the stack empty. */
  private static boolean tryAt(Bridge bridge, Wake wake, int frame) throws Exception {
    EventLoop loop = EventLoop.create();
    Journal<String> trace = new Journal<>();
    Probe probe = new Probe(1, new Journal<>());
    Source source = Source.manual();
    AsyncLock lock = new AsyncLock();
    Permit permit = Async.run(lock::acquire);
    AwaitForm form = bridge.all(AwaitForm.class).stream()
        .filter(any -> !any.is(Trait.NEEDS_ITEM))
        .findFirst()
        .orElseThrow();
    Publisher<Integer> body = bridge.all(LoopBuilder.class).get(0).of(loop, () -> {
      loop.callSoon(() -> trace.add("waiting"));
      try {
        if (wake == Wake.PERMIT) {
          lock.acquire().close();
        } else {
          form.await(source);
        }
        return null;
      } finally {
        trace.add("woken");
      }
    });
    bridge.subscribe(body, probe, item -> {});
    trace.blockUntil("waiting");
    eventually(() -> Scheduler.BUSY.isEmpty(), () -> "The loop did not fall idle.");

    OutsideOverflows caller = new OutsideOverflows(
        switch (wake) {
          case SIGNAL -> source::complete;
          case DISPOSE -> probe::cancel;
          case PERMIT -> permit::close;
        },
        frame);
    if (frame < 0) {
      caller.wake.run();
    } else {
      caller.descend();
    }

    if (caller.overflowed) {
      permit.close();
      startThread(wake == Wake.PERMIT ? () -> {} : loop::close);
    }
    trace.blockUntil(wake + " at frame " + frame, all -> all.contains("woken"));
    onAnotherThread(loop::close);
    return caller.overflowed;
  }

  @SuppressWarnings("InfiniteRecursion")
  private void descend() {
    try {
      descend();
    } catch (StackOverflowError full) {
      // This is the deepest frame.
    }
    if (framesToGo-- == 0) {
      try {
        wake.run();
      } catch (StackOverflowError inWake) {
        overflowed = true;
      }
    }
  }
}
