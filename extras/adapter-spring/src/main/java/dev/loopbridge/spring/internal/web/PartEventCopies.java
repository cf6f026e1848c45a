package dev.loopbridge.spring.internal.web;

import dev.loopbridge.internal.buffers.PartEventGuard;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.core.io.buffer.PooledDataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.codec.multipart.FilePartEvent;
import org.springframework.http.codec.multipart.PartEvent;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;

/**
 * Gives a handler {@code PartEvent}s whose content is on the heap, so that those which an iterator has
 * read ahead need no release. A discard hook could not release them safely: operators also discard
 * events that the handler has already released.
 */
final class PartEventCopies {
  private record PartCopy(HttpHeaders headers, DataBuffer content, boolean isLast)
      implements PartEvent {}

  private record FileCopy(HttpHeaders headers, DataBuffer content, boolean isLast)
      implements FilePartEvent {}

  private PartEventCopies() {}

  /** Returns {@code argument} as it is, unless it is a stream of {@code PartEvent}s. */
  static @Nullable Object inPlaceOf(@Nullable Object argument, MethodParameter parameter) {
    if (argument == null
        || ResolvableType.forMethodParameter(parameter).resolveGeneric() != PartEvent.class) {
      return argument;
    }
    ReactiveAdapter stream =
        ReactiveAdapterRegistry.getSharedInstance().getAdapter(parameter.getParameterType());
    return stream == null || !stream.isMultiValue()
        ? argument
        : stream.fromPublisher(Flux.defer(() -> copiesOf(Flux.from(stream.toPublisher(argument)))));
  }

  private static Flux<PartEvent> copiesOf(Flux<PartEvent> events) {
    PartEventGuard guard = new PartEventGuard();
    return events
        .filter(guard::allowEmit)
        .map(PartEventCopies::moveToHeap)
        .contextWrite(context -> Operators.enableOnDiscard(context, item -> {
          if (!(item instanceof PartEvent event)) {
            Operators.onDiscard(item, context);
          } else if (guard.allowDiscard(event)) {
            DataBufferUtils.release(event.content());
          }
        }))
        .cancelOn(Schedulers.fromExecutor(guard::runCancel));
  }

  private static PartEvent moveToHeap(PartEvent event) {
    if (!(event.content() instanceof PooledDataBuffer pooled)) {
      return event;
    }
    byte[] bytes = new byte[pooled.readableByteCount()];
    pooled.read(bytes);
    pooled.release();
    DataBuffer copy = DefaultDataBufferFactory.sharedInstance.wrap(bytes);
    return event instanceof FilePartEvent
        ? new FileCopy(event.headers(), copy, event.isLast())
        : new PartCopy(event.headers(), copy, event.isLast());
  }
}
