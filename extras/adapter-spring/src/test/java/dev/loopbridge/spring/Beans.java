package dev.loopbridge.spring;

import dev.loopbridge.spring.autoconfigure.LoopbridgeAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Small applications: the starter, a {@link Trace} and the given classes. */
final class Beans {
  private Beans() {}

  static ConfigurableApplicationContext start(Class<?>... classes) {
    var beans = new AnnotationConfigApplicationContext();
    beans.register(classes);
    beans.register(Trace.class, LoopbridgeAutoConfiguration.class);
    beans.refresh();
    return beans;
  }
}
