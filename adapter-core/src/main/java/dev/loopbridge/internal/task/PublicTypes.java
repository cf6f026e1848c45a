package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What the public package, which the kernel cannot import, lends to the internal ones. */
public abstract class PublicTypes {
  // Written once, as the public package makes its first loop or time source.
  private static volatile @Nullable PublicTypes installed;

  public static void install(PublicTypes types) {
    installed = types;
  }

  public static PublicTypes get() {
    return requireNonNull(installed);
  }

  public abstract Error newCancelledError();

  public abstract boolean isCancelledError(@Nullable Throwable error);

  /** Returns {@code error} as it leaves the library, where a cancel is a CancellationException. */
  public abstract Throwable outward(Throwable error);

  /** Returns the state behind a public future. */
  public abstract FutureState<?> stateOf(Object future);

  /** Returns a public future over {@code state}. */
  public abstract Object futureOf(FutureState<?> state);

  /** Returns the loop behind a public event loop. */
  public abstract Loop loopOf(Object eventLoop);

  /** Called whenever a loop without work gets some, for diagnostics to look after it. */
  public abstract void onLoopLive();
}
