package dev.loopbridge.internal.scheduler;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A set that objects join and leave all the time, and that only diagnostics read. Most members
 * take a random slot of a table. A concurrent set's shared counter alone would add a tenth to the
 * cost of a subscription.
 */
public final class Registry<T> {
  private static final int NO_SLOT = -1;
  // Created early: linking a lambda during a hand-off can overflow the stack.
  private static final BinaryOperator<Integer> SUM = Integer::sum;
  private static final BiFunction<Object, Integer, @Nullable Integer> ONE_LESS = Registry::oneLess;

  private final AtomicReferenceArray<@Nullable T> slots = new AtomicReferenceArray<>(4096);
  // Counted, since an object may join again just before its earlier ticket is given back.
  private final Map<T, Integer> overflow = new ConcurrentHashMap<>();

  /** Returns the ticket to leave with. */
  public int join(T member) {
    int slot = ThreadLocalRandom.current().nextInt(slots.length());
    if (slots.compareAndSet(slot, null, member)) {
      return slot;
    }
    overflow.merge(member, 1, SUM);
    return NO_SLOT;
  }

  public void leave(T member, int ticket) {
    if (ticket == NO_SLOT) {
      overflow.computeIfPresent(member, ONE_LESS);
    } else {
      slots.setRelease(ticket, null);
    }
  }

  private static @Nullable Integer oneLess(Object member, Integer tickets) {
    return tickets == 1 ? null : tickets - 1;
  }

  public boolean isEmpty() {
    for (int slot = 0; slot < slots.length(); slot++) {
      if (slots.get(slot) != null) {
        return false;
      }
    }
    return overflow.isEmpty();
  }

  public Set<T> snapshot() {
    Set<T> members = new LinkedHashSet<>(overflow.isEmpty() ? Set.of() : overflow.keySet());
    for (int slot = 0; slot < slots.length(); slot++) {
      T member = slots.get(slot);
      if (member != null) {
        members.add(member);
      }
    }
    return members;
  }
}
