package dev.loopbridge.migration;

import dev.loopbridge.contract.Bridge;
import org.junit.jupiter.api.Nested;

/** Every migration test. A bridge's tests extend this class once, with their description. */
public abstract class MigrationSuite {
  private final Bridge described;
  private final Idioms library;

  protected MigrationSuite(Bridge described, Idioms library) {
    this.described = described;
    this.library = library;
  }

  @Nested
  final class CallersThread extends CallersThreadContract {
    CallersThread() {
      super(described, library);
    }
  }

  @Nested
  final class NestedBuilder extends NestedBuilderContract {
    NestedBuilder() {
      super(described, library);
    }
  }

  @Nested
  final class InStep extends InStepContract {
    InStep() {
      super(described, library);
    }
  }

  @Nested
  final class ScheduleHook extends ScheduleHookContract {
    ScheduleHook() {
      super(described, library);
    }
  }

  @Nested
  final class ForgottenAwait extends ForgottenAwaitContract {
    ForgottenAwait() {
      super(described, library);
    }
  }

  @Nested
  final class AsTheChain extends AsTheChainContract {
    AsTheChain() {
      super(described, library);
    }
  }

  @Nested
  final class StuckSource extends StuckSourceContract {
    StuckSource() {
      super(described, library);
    }
  }

  @Nested
  final class ThrowingSubscriber extends ThrowingSubscriberContract {
    ThrowingSubscriber() {
      super(described, library);
    }
  }
}
