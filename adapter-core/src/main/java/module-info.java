/** asyncio's model for plain Java: the event loop, futures, tasks and their combinators. */
@SuppressWarnings("module") // The bridges are built after this module.
module dev.loopbridge {
  requires static java.management;
  requires static com.google.errorprone.annotations;
  requires static transitive org.jspecify;
  requires static org.reactivestreams;
  requires static context.propagation;
  requires static io.netty.buffer;
  requires static io.netty.codec.http;
  requires static io.netty.common;
  requires static io.netty.transport;
  requires static spring.core;
  requires static spring.web;
  requires static spring.webflux;

  exports dev.loopbridge;
  exports dev.loopbridge.sync;
  exports dev.loopbridge.internal.scheduler to
      dev.loopbridge.reactor,
      dev.loopbridge.rxjava,
      dev.loopbridge.test;
  exports dev.loopbridge.internal.task to
      dev.loopbridge.reactor,
      dev.loopbridge.rxjava,
      dev.loopbridge.spring,
      dev.loopbridge.test;
  exports dev.loopbridge.internal.diagnostics to
      dev.loopbridge.spring;
  exports dev.loopbridge.internal.buffers to
      dev.loopbridge.reactor,
      dev.loopbridge.spring;
  exports dev.loopbridge.internal.streams to
      dev.loopbridge.reactor,
      dev.loopbridge.rxjava;

  uses dev.loopbridge.internal.scheduler.Library;
}
