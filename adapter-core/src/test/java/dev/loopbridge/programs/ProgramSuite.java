package dev.loopbridge.programs;

import dev.loopbridge.contract.Bridge;
import org.junit.jupiter.api.Nested;

/** The random programs, and cases drawn from them. A bridge's tests extend this class once. */
public abstract class ProgramSuite {
  private final Bridge described;
  private final Dialect spoken;

  protected ProgramSuite(Bridge described, Dialect spoken) {
    this.described = described;
    this.spoken = spoken;
  }

  @Nested
  final class Generated extends RandomPrograms {
    Generated() {
      super(described, spoken);
    }
  }

  @Nested
  final class Found extends FoundCases {
    Found() {
      super(described, spoken);
    }
  }
}
