package dev.loopbridge.stress;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.Registry;

/**
 * A program in which a {@link Registry} first finds a slot taken when only the headroom is left. A
 * loop joins one as it wakes, where an overflow would lose the baton.
 */
final class FirstCollision {
  private static final int MORE_THAN_ITS_SLOTS = 10_000;

  private final Registry<FirstCollision> registry = new Registry<>();
  private final int[] tickets = new int[MORE_THAN_ITS_SLOTS];
  private StackOverflowError overflow;

  private FirstCollision() {}

  public static void main(String[] arguments) {
    FirstCollision program = new FirstCollision();
    Headroom.ensure();
    program.joinAndLeave(1);
    program.descend();
    if (program.overflow != null) {
      throw new AssertionError("The headroom was not enough", program.overflow);
    }
    System.out.println("empty: " + program.registry.isEmpty());
  }

  @SuppressWarnings("InfiniteRecursion")
  private void descend() {
    try {
      descend();
    } catch (StackOverflowError full) {
      Headroom.ensure(); // Throws on to the frame above, until one has room.
      try {
        joinAndLeave(tickets.length);
      } catch (StackOverflowError inRegistry) {
        overflow = inRegistry;
      }
    }
  }

  private void joinAndLeave(int times) {
    for (int i = 0; i < times; i++) {
      tickets[i] = registry.join(this);
    }
    for (int i = 0; i < times; i++) {
      registry.leave(this, tickets[i]);
    }
  }
}
