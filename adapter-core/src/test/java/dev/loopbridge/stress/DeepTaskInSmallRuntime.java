package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;

import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.DeepStack;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Steps;
import java.util.logging.Level;

/** A program for a runtime without {@code jdk.management}: a deep task waits until that is logged. */
final class DeepTaskInSmallRuntime {
  private DeepTaskInSmallRuntime() {}

  public static void main(String[] arguments) throws Exception {
    Gate warned = new Gate();
    LibraryLog warnings = LibraryLog.at(Level.WARNING);
    Steps.startThread(() -> {
      warnings.blockUntilMessageWith("jdk.management");
      warned.open();
    });

    System.out.println(run(() -> createTask(() -> DeepStack.call(() -> {
          warned.suspend();
          return "went on";
        }))
        .await()));
  }
}
