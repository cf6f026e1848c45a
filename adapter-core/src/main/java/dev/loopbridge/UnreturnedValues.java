package dev.loopbridge;

import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Discards the values that one call has been handed and will not return, each object once. */
final class UnreturnedValues {
  private final @Nullable Environment environment;
  private @Nullable Object returned;
  private @Nullable Set<Object> discarded;

  UnreturnedValues(@Nullable Environment environment) {
    this.environment = environment;
  }

  /** Spares the object that the call does return. */
  void keep(@Nullable Object value) {
    returned = value;
  }

  void discard(@Nullable Object value) {
    Runnable discard = value == returned ? null : Discards.of(environment, value);
    if (discard == null) {
      return;
    }
    if (discarded == null) {
      discarded = Collections.newSetFromMap(new IdentityHashMap<>());
    }
    if (discarded.add(value)) {
      discard.run();
    }
  }
}
