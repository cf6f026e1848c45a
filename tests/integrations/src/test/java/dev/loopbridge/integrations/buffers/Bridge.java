package dev.loopbridge.integrations.buffers;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.reactor.ReactorBridge;
import dev.loopbridge.rxjava.RxBridge;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Observable;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.reactivestreams.Publisher;

/** The ways in which a body can read a publisher. */
enum Bridge {
  REACTOR,
  FLOWABLE,
  OBSERVABLE;

  /** Returns each pair of a bridge and one of {@code cases}. */
  static Stream<Arguments> eachWith(Enum<?>[] cases) {
    return Stream.of(values())
        .flatMap(bridge -> Stream.of(cases).map(each -> Arguments.of(bridge, each)));
  }

  <T> AsyncIterator<T> iterate(Publisher<T> source) {
    return switch (this) {
      case REACTOR -> ReactorBridge.iterate(source);
      case FLOWABLE -> RxBridge.iterate(Flowable.fromPublisher(source));
      case OBSERVABLE -> RxBridge.iterate(Observable.fromPublisher(source));
    };
  }

  <T> List<T> awaitList(Publisher<T> source) throws Exception {
    return switch (this) {
      case REACTOR -> ReactorBridge.awaitList(source);
      case FLOWABLE -> RxBridge.awaitList(Flowable.fromPublisher(source));
      case OBSERVABLE -> RxBridge.awaitList(Observable.fromPublisher(source));
    };
  }

  <T> T awaitFirst(Publisher<T> source) throws Exception {
    return switch (this) {
      case REACTOR -> ReactorBridge.awaitFirst(source);
      case FLOWABLE -> RxBridge.awaitFirst(Flowable.fromPublisher(source));
      case OBSERVABLE -> RxBridge.awaitFirst(Observable.fromPublisher(source));
    };
  }
}
