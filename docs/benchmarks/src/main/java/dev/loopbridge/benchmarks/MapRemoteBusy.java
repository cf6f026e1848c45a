package dev.loopbridge.benchmarks;

import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Threads;

/**
 * As {@link MapRemote}, for several lists side by side, so that Reactor's threads seldom sleep. JMH
 * times each caller alone, so one invocation counts the items of all.
 */
@Threads(MapRemoteBusy.LISTS)
@OperationsPerInvocation(MapRemoteBusy.LISTS * Batch.HOPS)
public class MapRemoteBusy extends MapRemote {
  static final int LISTS = 4;
}
