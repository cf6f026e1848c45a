package dev.loopbridge.reactor.internal.transaction;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import reactor.core.Exceptions;
import reactor.util.context.Context;

/**
 * The failures that have left a task unfinished during one call of a plain transactional method. It
 * travels in the Context, so that it also hears of the builders that the method subscribes to.
 */
public final class UnfinishedWork {
  // Any thread adds. Weak, as shielded work can keep the Context for ever.
  private final Set<Throwable> causes =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>(0)));

  /** Returns {@code context} with this in place of an enclosing method's. */
  public Context addTo(Context context) {
    return context.put(UnfinishedWork.class, this);
  }

  /** Does nothing if {@code context} is not that of a plain transactional method. */
  public static void record(Context context, Throwable cause) {
    UnfinishedWork work = context.getOrDefault(UnfinishedWork.class, null);
    if (work != null) {
      work.causes.add(Exceptions.unwrap(cause));
    }
  }

  public boolean wasLeftBy(Throwable failure) {
    return causes.contains(failure);
  }
}
