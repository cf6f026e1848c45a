package dev.loopbridge;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Hides the real class, to add the functions that it does not have yet. */
public final class Async {
  public static native <T> void forEachConcurrent(
      Iterable<T> items, int limit, AsyncConsumer<T> action) throws Exception;

  public static native <T, R> AsyncIterator<R> mapOrdered(
      Iterable<T> items, int limit, AsyncFunction<T, R> function);

  public static native <T, R> AsyncIterator<R> mapUnordered(
      Iterable<T> items, int limit, AsyncFunction<T, R> function);

  public static native <T> Optional<T> withTimeoutOrEmpty(Duration limit, Coroutine<T> body)
      throws Exception;

  public static native <T> T withDeadline(Duration limit, AsyncFunction<Object, T> body)
      throws Exception;

  public static native void toThread(Coroutine.OfVoid work) throws Exception;

  public static native <T> T toThread(Callable<T> work) throws Exception;
}
