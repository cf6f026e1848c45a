package dev.loopbridge.internal.streams;

import dev.loopbridge.internal.buffers.BufferCopier;
import dev.loopbridge.internal.buffers.Buffers;
import dev.loopbridge.internal.buffers.Ownership;
import dev.loopbridge.internal.buffers.PartEventGuard;
import org.jspecify.annotations.Nullable;

/**
 * Takes a source's signals from its first item that holds a buffer, and passes on only what a task can
 * safely read later. Lent buffers are copied. Form parts may be files, so they are checked instead.
 */
final class NettyItems<T> {
  final PartEventGuard partEvents = new PartEventGuard();
  private final SourceSubscriber<T> subscriber;
  private final BufferCopier copier;
  // Signals only. Null until the first form part.
  private @Nullable FormPartCheck<T> formParts;

  NettyItems(SourceSubscriber<T> subscriber, Ownership ownership) {
    this.subscriber = subscriber;
    this.copier = new BufferCopier(ownership);
  }

  void onNext(T item) {
    if (Buffers.isPartEvent(item) && !partEvents.allowEmit(item) && subscriber.isCancelled()) {
      return; // Without a cancel, it was another branch of the chain that discarded the event.
    }
    boolean isFormPart = Buffers.isFormPart(item);
    if (isFormPart && formParts == null) {
      formParts = new FormPartCheck<>(subscriber);
    }
    T safe = isFormPart ? item : copier.copyIfLent(item);
    if (formParts == null) {
      subscriber.acceptUnlessCancelled(safe);
    } else {
      formParts.onNext(safe);
    }
  }

  /** Takes the last signal: completion, if {@code error} is null. */
  void onEnd(@Nullable Throwable error) {
    if (formParts == null) {
      subscriber.end(error);
    } else {
      formParts.onEnd(error);
    }
  }
}
