package dev.loopbridge.contract;

import org.junit.jupiter.api.Nested;

/** Every shared test. A bridge's tests extend this class once, with their description. */
public abstract class ContractSuite {
  private final Bridge described;

  protected ContractSuite(Bridge described) {
    this.described = described;
  }

  @Nested
  final class Awaits extends AwaitContract {
    Awaits() {
      super(described);
    }
  }

  @Nested
  final class AwaitCancellation extends AwaitCancellationContract {
    AwaitCancellation() {
      super(described);
    }
  }

  @Nested
  final class SubscriberCancel extends SubscriberCancelContract {
    SubscriberCancel() {
      super(described);
    }
  }

  @Nested
  final class Builders extends BuilderContract {
    Builders() {
      super(described);
    }
  }

  @Nested
  final class BuilderCancellation extends BuilderCancellationContract {
    BuilderCancellation() {
      super(described);
    }
  }

  @Nested
  final class Ownership extends OwnershipContract {
    Ownership() {
      super(described);
    }
  }

  @Nested
  final class UnownedWork extends UnownedWorkContract {
    UnownedWork() {
      super(described);
    }
  }

  @Nested
  final class Emitting extends EmitContract {
    Emitting() {
      super(described);
    }
  }

  @Nested
  final class Iteration extends IterationContract {
    Iteration() {
      super(described);
    }
  }

  @Nested
  final class ManyReaders extends ManyReadersContract {
    ManyReaders() {
      super(described);
    }
  }

  @Nested
  final class Checkpoints extends CheckpointContract {
    Checkpoints() {
      super(described);
    }
  }

  @Nested
  final class CleanUp extends CleanUpContract {
    CleanUp() {
      super(described);
    }
  }

  @Nested
  final class Discards extends DiscardContract {
    Discards() {
      super(described);
    }
  }

  @Nested
  final class TurnByTurn extends TurnByTurnContract {
    TurnByTurn() {
      super(described);
    }
  }

  @Nested
  final class Views extends ViewContract {
    Views() {
      super(described);
    }
  }

  @Nested
  final class VirtualTime extends VirtualTimeContract {
    VirtualTime() {
      super(described);
    }
  }

  @Nested
  final class Misuse extends MisuseContract {
    Misuse() {
      super(described);
    }
  }
}
