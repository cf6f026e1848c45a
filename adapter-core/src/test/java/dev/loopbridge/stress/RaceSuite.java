package dev.loopbridge.stress;

import dev.loopbridge.contract.Bridge;
import org.junit.jupiter.api.Nested;

/** Every race. A bridge's tests extend this class once, with their description. */
public abstract class RaceSuite {
  private final Bridge described;

  protected RaceSuite(Bridge described) {
    this.described = described;
  }

  @Nested
  final class Awaits extends AwaitRaces {
    Awaits() {
      super(described);
    }
  }

  @Nested
  final class Builders extends BuilderRaces {
    Builders() {
      super(described);
    }
  }
}
