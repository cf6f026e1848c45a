/** The bridge between coroutines and Project Reactor. */
@SuppressWarnings("module") // The starter is built after this module.
module dev.loopbridge.reactor {
  requires transitive dev.loopbridge;
  requires transitive org.reactivestreams;
  requires transitive reactor.core;
  requires static com.google.errorprone.annotations;
  requires static transitive org.jspecify;
  requires static spring.core;
  requires static spring.tx;

  exports dev.loopbridge.reactor;
  exports dev.loopbridge.reactor.internal.transaction to
      dev.loopbridge.spring;

  provides dev.loopbridge.internal.scheduler.Library with
      dev.loopbridge.reactor.internal.ReactorLibrary;
}
