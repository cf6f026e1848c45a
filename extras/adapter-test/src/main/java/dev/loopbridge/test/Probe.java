package dev.loopbridge.test;

/**
 * Puts a {@link MigrationCheck} between the code under test and what it calls. A <i>source</i> is a
 * {@code Publisher}, {@code Mono}, {@code Flux}, {@code Single}, {@code Maybe}, {@code Completable},
 * {@code Flowable} or {@code Observable}.
 */
public interface Probe {
  /**
   * Returns a stand-in for {@code fake}, named after its type: {@code Shop} is "shop". A type that is
   * no interface needs Mockito. To tell two fakes of one type apart, give them names.
   *
   * <p>A method that returns a source counts as called at each subscription, and reaches the fake
   * only when the check answers it. A {@code void} method is recorded, and runs at once. Any other
   * method just runs.
   */
  <T> T watch(Class<T> type, T fake);

  /** As {@link #watch(Class, Object)}, under the given name. */
  <T> T watch(String name, Class<T> type, T fake);

  /**
   * Returns a stand-in for one source. The stand-in has the plain type, so pass a subclass such as a
   * {@code Subject} as an {@code Observable}.
   */
  <P> P source(String name, P source);
}
