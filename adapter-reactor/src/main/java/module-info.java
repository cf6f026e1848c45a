/** The bridge between coroutines and Project Reactor. */
module dev.loopbridge.reactor {
  requires transitive dev.loopbridge;
  requires transitive org.reactivestreams;
  requires transitive reactor.core;
  requires static org.jspecify;
  requires static reactor.blockhound;

  exports dev.loopbridge.reactor;

  provides dev.loopbridge.internal.kernel.NonBlockingThreads with
      dev.loopbridge.reactor.internal.ReactorThreads;
}
