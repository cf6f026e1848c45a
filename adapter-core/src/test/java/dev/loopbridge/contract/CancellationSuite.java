package dev.loopbridge.contract;

import org.junit.jupiter.api.Nested;

/** The shared tests of cancellation and ownership. A bridge's tests extend this class once. */
public abstract class CancellationSuite {
  private final Bridge described;

  protected CancellationSuite(Bridge described) {
    this.described = described;
  }

  @Nested
  final class OwnersCancel extends OwnersCancelContract {
    OwnersCancel() {
      super(described);
    }
  }

  @Nested
  final class Uncancellable extends UncancellableContract {
    Uncancellable() {
      super(described);
    }
  }

  @Nested
  final class DoneOperands extends DoneOperandContract {
    DoneOperands() {
      super(described);
    }
  }

  @Nested
  final class Using extends UsingContract {
    Using() {
      super(described);
    }
  }

  @Nested
  final class Scopes extends ScopeContract {
    Scopes() {
      super(described);
    }
  }

  @Nested
  final class Losers extends LoserContract {
    Losers() {
      super(described);
    }
  }

  @Nested
  final class UnreadFailures extends UnreadFailureContract {
    UnreadFailures() {
      super(described);
    }
  }

  @Nested
  final class Neighbours extends NeighbourContract {
    Neighbours() {
      super(described);
    }
  }
}
