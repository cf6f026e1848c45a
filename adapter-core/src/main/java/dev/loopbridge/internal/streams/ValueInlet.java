package dev.loopbridge.internal.streams;

import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Job;
import dev.loopbridge.internal.kernel.Log;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/**
 * Takes one item from a source. A source that completes during {@code subscribe} costs no lock and no
 * cell; any other decides a cell, which a task awaits or a future shows.
 */
final class ValueInlet<T> extends Inlet<T> {
  enum Take {
    /** Asks for a second item too, so as to notice it. */
    ONLY(2),
    FIRST(1),
    /** For a source that cannot be slowed. */
    LAST(Long.MAX_VALUE);

    private final long request;

    Take(long request) {
      this.request = request;
    }
  }

  private final Take take;

  // Under this monitor, except in signals that come while the task is subscribing: until it has,
  // nothing but other signals looks at these.
  private @Nullable T item;
  private @Nullable Throwable error;
  private boolean ended;
  private @Nullable Cell<@Nullable T> cell;

  // The task's alone.
  private boolean completedInSubscribe;

  private ValueInlet(Fiber<?> fiber, Take take) {
    super(fiber);
    this.take = take;
  }

  /** Returns the item, or null if there is none. */
  static <T> @Nullable T await(
      Fiber<?> fiber, Connector connector, Publisher<? extends T> source, Take take) {
    fiber.checkpoint();
    ValueInlet<T> inlet = new ValueInlet<>(fiber, take);
    inlet.attachLate();
    try {
      inlet.connect(connector, source);
      return inlet.completedInSubscribe ? inlet.readyItem() : inlet.awaitItem(source);
    } finally {
      inlet.detach();
    }
  }

  private @Nullable T readyItem() {
    if (fiber.takeCancel()) {
      discard(item);
      throw new CancelledError();
    }
    return item;
  }

  private @Nullable T awaitItem(Publisher<?> source) {
    attach();
    Cell<@Nullable T> awaited = decide(new Awaited(source));
    if (awaited.isDone() && fiber.takeCancel()) {
      awaited.abandon(fiber.ledger());
      throw new CancelledError();
    }
    return fiber.await(awaited);
  }

  /** Subscribes as work of the task's owner. */
  static <T> Cell<@Nullable T> startOwned(
      Fiber<?> fiber, Connector connector, Publisher<? extends T> source) {
    fiber.checkpointWithoutYield();
    ValueInlet<T> inlet = new ValueInlet<>(fiber, Take.ONLY);
    Job<@Nullable T> job = inlet.new Owned(source);
    job.startUnder(fiber);
    inlet.connect(connector, source);
    return inlet.decide(job);
  }

  /** Subscribes so that only a cancel of the returned cell cancels the source. */
  static <T> Cell<@Nullable T> startExempt(
      Fiber<?> fiber, Connector connector, Publisher<? extends T> source) {
    ValueInlet<T> inlet = new ValueInlet<>(fiber, Take.ONLY);
    inlet.connect(connector, source);
    return inlet.decide(inlet.new Awaited(source));
  }

  @Override
  long firstRequest() {
    return take.request;
  }

  @Override
  void accept(T next) {
    T surplus = isPulling() ? keep(next) : keepLocked(next);
    if (surplus == null) {
      if (take == Take.FIRST) {
        stop(null);
      }
      return;
    }
    discard(surplus);
    if (take == Take.ONLY && !isCutOff()) {
      stop(new IllegalArgumentException(
          "The source emitted more than one item. Use awaitFirst, awaitLast or awaitList."));
    }
  }

  private synchronized @Nullable T keepLocked(T next) {
    return keep(next);
  }

  /** Returns the item, new or old, for which there is no room. */
  private @Nullable T keep(T next) {
    T earlier = item;
    if (ended || (earlier != null && take != Take.LAST)) {
      return next;
    }
    item = next;
    return earlier;
  }

  @Override
  void end(@Nullable Throwable failure) {
    if (isPulling() && failure == null && !ended) {
      ended = true;
      completedInSubscribe = true;
      return;
    }
    boolean late;
    T lost = null;
    Cell<@Nullable T> waiting;
    synchronized (this) {
      late = ended;
      waiting = cell;
      if (!late) {
        ended = true;
        error = failure;
        if (failure != null) {
          lost = item; // A value that is followed by a failure, say of its commit, is void.
          item = null;
        }
      }
    }
    discard(lost);
    if (late) {
      if (failure != null) {
        Log.afterCancel(failure);
      }
    } else if (waiting != null) {
      settle(waiting);
    }
  }

  /** Has the last signal decide {@code target}, now or when it comes. */
  private Cell<@Nullable T> decide(Cell<@Nullable T> target) {
    synchronized (this) {
      if (!ended) {
        cell = target;
        return target;
      }
    }
    settle(target);
    return target;
  }

  private void settle(Cell<@Nullable T> target) {
    if (error == null) {
      target.complete(item);
    } else if (!target.fail(error)) {
      report(error);
    }
  }

  private void onCellDone(Cell<?> done) {
    if (!done.isCancelled()) {
      return;
    }
    cancel();
    T lost;
    synchronized (this) {
      if (ended) {
        return; // The last signal will find the cell cancelled.
      }
      ended = true;
      lost = item;
      item = null;
    }
    discard(lost);
  }

  private final class Awaited extends Cell<@Nullable T> {
    private final Publisher<?> source;

    Awaited(Publisher<?> source) {
      super(fiber.loop, null);
      this.source = source;
    }

    @Override
    protected void onDone() {
      onCellDone(this);
    }

    @Override
    protected @Nullable Consumer<Object> discarder() {
      return Environment.discarder(Environment.of(fiber));
    }

    @Override
    public boolean isFromPublisher() {
      return true;
    }

    @Override
    public String describe() {
      return source.toString();
    }
  }

  private final class Owned extends Job<@Nullable T> {
    private final Publisher<?> source;

    Owned(Publisher<?> source) {
      super(fiber, ValueInlet.this);
      this.source = source;
    }

    @Override
    protected void onDone() {
      onCellDone(this);
      super.onDone();
    }

    @Override
    protected @Nullable Consumer<Object> discarder() {
      return Environment.discarder(Environment.of(fiber));
    }

    @Override
    public boolean isFromPublisher() {
      return true;
    }

    @Override
    public String describe() {
      return "toFuture(" + source + ")";
    }
  }
}
