package dev.loopbridge.lint;

import java.util.Set;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** What the plugin knows of Reactor, RxJava 3 and the JDK's stages. */
final class Reactive {
  static final Set<String> JDK_STAGES =
      Set.of("java.util.concurrent.CompletionStage", "java.util.concurrent.CompletableFuture");

  private static final Set<String> ONE_VALUE = Set.of(
      "reactor.core.publisher.Mono",
      "io.reactivex.rxjava3.core.Completable",
      "io.reactivex.rxjava3.core.CompletableSource",
      "io.reactivex.rxjava3.core.Maybe",
      "io.reactivex.rxjava3.core.MaybeSource",
      "io.reactivex.rxjava3.core.Single",
      "io.reactivex.rxjava3.core.SingleSource");

  private static final Set<String> MANY_VALUES = Set.of(
      "java.util.concurrent.Flow.Publisher",
      "org.reactivestreams.Publisher",
      "reactor.core.publisher.ConnectableFlux",
      "reactor.core.publisher.Flux",
      "reactor.core.publisher.ParallelFlux",
      "io.reactivex.rxjava3.core.Flowable",
      "io.reactivex.rxjava3.core.Observable",
      "io.reactivex.rxjava3.core.ObservableSource",
      "io.reactivex.rxjava3.flowables.ConnectableFlowable",
      "io.reactivex.rxjava3.observables.ConnectableObservable",
      "io.reactivex.rxjava3.parallel.ParallelFlowable");

  private static final Set<String> ASSEMBLY = Set.of("as", "compose", "to", "transform");

  private Reactive() {}

  /**
   * Returns false for the subtypes of a publisher. Those are subjects, or fluent objects such as
   * Reactor Netty's response, whose methods act at once and return {@code this}.
   */
  static boolean isPublisher(String type) {
    return ONE_VALUE.contains(type) || MANY_VALUES.contains(type);
  }

  static boolean isPublisher(@Nullable TypeMirror type) {
    return isPublisher(Names.of(type));
  }

  static boolean isSingleValued(String type) {
    return ONE_VALUE.contains(type);
  }

  /** Returns whether {@code method} is an operator, or belongs to a sink or a scheduler. */
  static boolean declares(Method method) {
    String owner = method.owner();
    return owner.startsWith("reactor.core.publisher.")
        || owner.startsWith("reactor.core.scheduler.")
        || owner.startsWith("reactor.util.retry.")
        || owner.startsWith("io.reactivex.rxjava3.");
  }

  /** Returns whether the operator {@code method} calls its function at once, to build a chain. */
  static boolean callsFunctionAtAssembly(Method method) {
    return ASSEMBLY.contains(method.name());
  }

  /** Returns whether {@code method} waits for a publisher, or returns a view that does. */
  static boolean blocks(Method method) {
    String name = method.name();
    return (name.startsWith("block") || name.equals("toIterable") || name.equals("toStream"))
        && isPublisher(method.owner());
  }
}
