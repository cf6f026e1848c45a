package dev.loopbridge.stress;

import static dev.loopbridge.contract.Steps.startThread;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Async;
import dev.loopbridge.EventLoop;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Steps;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;

/** A program in which a body's subscriber computes on the only carrier, while another loop has work. */
final class BusySubscriber {
  private BusySubscriber() {}

  /** Takes a bridge's description. */
  public static void main(String[] arguments) throws Exception {
    Bridge bridge = Fork.bridge(arguments[0]);
    AtomicBoolean computing = new AtomicBoolean();
    Probe busy = new Probe(1, new Journal<>()) {
      @Override
      public void onNext(Integer item) {
        for (computing.set(true); computing.get(); ) {
          Thread.onSpinWait();
        }
      }
    };
    BuilderForm builder = bridge.all(BuilderForm.class).get(0);
    startThread(() -> bridge.subscribe(builder.of(() -> 1), busy, item -> {}));
    Steps.eventually(computing::get, () -> "The subscriber never ran.");

    try (LibraryLog warnings = LibraryLog.at(Level.WARNING);
        EventLoop other = EventLoop.create()) {
      other.createTask(() -> 1);
      try {
        // The watchdog has as much patience with these, so by the second it has judged the
        // subscriber.
        stallUntilWarnedOf();
        stallUntilWarnedOf();
      } finally {
        computing.set(false);
      }

      assertThat(warnings.messagesWith("wait for a processor")).isEmpty();
    }
    System.out.println("not blamed");
  }

  /** {@code run} needs no carrier until it ends. */
  private static void stallUntilWarnedOf() {
    Gate warned = new Gate();
    Runnable otherWork = () -> {};
    try (LibraryLog warnings = LibraryLog.at(Level.WARNING)) {
      startThread(new FutureTask<>(() -> Async.run(() -> {
        EventLoop.current().callSoon(otherWork);
        warned.block();
        return 1;
      })));
      warnings.blockUntilMessageWith("\"main\" has held its event loop");
    }
    warned.open();
  }
}
