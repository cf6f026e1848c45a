package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.TimeSource;
import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.PublicTypes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way to the package-private side of the public package. */
final class Internals {
  static {
    requireNonNull(TimeSource.system()); // Has the public package install its types.
  }

  private static final PublicTypes TYPES = PublicTypes.get();

  private Internals() {}

  static <T extends @Nullable Object> FutureState<T> stateOf(Future<T> future) {
    return Unchecked.cast(TYPES.stateOf(future));
  }

  static <T extends @Nullable Object> Future<T> futureOf(FutureState<T> state) {
    return Unchecked.cast(TYPES.futureOf(state));
  }

  static Loop loopOf(EventLoop loop) {
    return TYPES.loopOf(loop);
  }

  static Loop newLoop(Clock clock, Consumer<Throwable> dropped) {
    return new Loop(clock, ThreadKind.chosen(), dropped);
  }

  static Throwable outward(Throwable error) {
    return TYPES.outward(error);
  }
}
