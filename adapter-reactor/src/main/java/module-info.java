/** The bridge between coroutines and Project Reactor. */
module dev.loopbridge.reactor {
  requires transitive dev.loopbridge;
  requires transitive org.reactivestreams;
  requires transitive reactor.core;
  requires static com.google.errorprone.annotations;
  requires static io.netty.buffer;
  requires static io.netty.common;
  requires static org.jspecify;
  requires static spring.core;
  requires static spring.tx;

  exports dev.loopbridge.reactor;

  provides dev.loopbridge.internal.scheduler.Library with
      dev.loopbridge.reactor.internal.ReactorLibrary;
}
