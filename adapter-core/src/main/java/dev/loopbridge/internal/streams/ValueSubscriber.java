package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.Block;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.NestedBuilder;
import dev.loopbridge.internal.task.OwnedSource;
import dev.loopbridge.internal.task.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/**
 * Makes one result of a source. A source that completes during {@code subscribe} costs no lock and
 * no future; any other decides a future, which a task awaits or {@code toFuture} shows.
 */
final class ValueSubscriber<T> extends SourceSubscriber<T> {
  enum Take {
    /** Asks for a second item too, so as to notice it. */
    ONLY(2),
    FIRST(1),
    // These ask for everything, so that a source that cannot be slowed loses nothing.
    LAST(Long.MAX_VALUE),
    ALL(Long.MAX_VALUE),
    NONE(Long.MAX_VALUE);

    private final long request;

    Take(long request) {
      this.request = request;
    }
  }

  private final Take take;
  private final @Nullable Consumer<? super T> onDiscard;
  private final @Nullable Block block;

  // Under this monitor, except while the task is pulling: nobody else looks at these until then.
  private @Nullable T item;
  private @Nullable List<T> items;
  private @Nullable Throwable error;
  private boolean ended;
  private @Nullable FutureState<@Nullable T> result;

  // The task writes these before it subscribes.
  private boolean isDirectAwait;
  private @Nullable OwnedSource<?> owned;
  // Only the task touches these.
  private boolean attached;
  private boolean completedInSubscribe;

  ValueSubscriber(
      TaskState<?> task, Connector connector, Take take, @Nullable Consumer<? super T> onDiscard) {
    super(task, connector);
    this.take = take;
    this.onDiscard = onDiscard;
    this.block = task.block();
  }

  /** Returns the item, or null if there is none. */
  @Nullable
  T await(Publisher<? extends T> source) {
    task.suspension.checkpoint();
    isDirectAwait = true;
    try {
      connect(source);
      return completedInSubscribe ? readyItem() : awaitItem(source);
    } finally {
      if (attached) {
        task.cancellation.detach();
      }
    }
  }

  /** For {@link Take#ALL}. */
  List<T> awaitAll(Publisher<? extends T> source) {
    List<T> all = new ArrayList<>();
    items = all;
    try {
      await(source);
      return all;
    } catch (Throwable thrown) {
      synchronized (this) {
        ended = true;
      }
      all.forEach(this::discard);
      throw thrown;
    }
  }

  private @Nullable T readyItem() {
    if (task.cancellation.mustThrow()) {
      discard(item);
      task.cancellation.throwIfDue();
    }
    return item;
  }

  private @Nullable T awaitItem(Publisher<?> source) {
    attached = true;
    task.cancellation.attach(this);
    FutureState<@Nullable T> awaited = decide(new Awaited(source));
    if (awaited.isDone() && task.cancellation.mustThrow()) {
      awaited.dropUnread(task.unread());
      task.cancellation.throwIfDue();
    }
    return task.suspension.await(awaited);
  }

  /** Subscribes as work of the task's owner. */
  FutureState<@Nullable T> startOwned(Publisher<? extends T> source) {
    task.suspension.checkpointWithoutYield();
    Owned<T> future = new Owned<>(this, source);
    owned = future;
    future.startUnder(task);
    connect(source);
    return decide(future);
  }

  /** Subscribes so that only a cancel of the returned future cancels the source. */
  FutureState<@Nullable T> startExempt(Publisher<? extends T> source) {
    connect(source);
    return decide(new Awaited(source));
  }

  /** Lets the task's owner stop a source that is synchronous, and takes long. */
  @Override
  void beforeFirstPull() {
    if (isDirectAwait) {
      attached = true;
      task.cancellation.attachLoosely(this);
    }
  }

  @Override
  boolean isReplaceable() {
    return isDirectAwait && onDiscard == null && !connector.hasContext();
  }

  @Override
  @Nullable
  NestedBuilder enterBuilder() {
    return owned != null ? NestedBuilder.inFuture(task, owned) : NestedBuilder.inAwait(task, block);
  }

  @Override
  @Nullable
  Consumer<? super T> onDiscard() {
    return onDiscard;
  }

  @Override
  boolean returnsItems() {
    return take != Take.NONE;
  }

  @Override
  long firstRequest() {
    return take.request;
  }

  @Override
  void accept(T next) {
    boolean pulling = isPulling();
    T surplus = pulling ? keep(next) : keepLocked(next);
    if (surplus != null) {
      discard(surplus);
    }
    if (take == Take.FIRST && surplus == null) {
      stop(null);
    } else if (take == Take.ONLY && surplus != null && !isCutOff()) {
      stop(new IllegalArgumentException(
          "The source emitted more than one item. Use awaitFirst, awaitLast or awaitList."));
    } else if (pulling
        && take.request == Long.MAX_VALUE
        && task.suspension.checkpointWithoutThrow()) {
      cancel(); // The source may be endless, and the await throws once it has returned.
    }
  }

  private synchronized @Nullable T keepLocked(T next) {
    return keep(next);
  }

  /** Returns the item, new or old, for which there is no room. */
  private @Nullable T keep(T next) {
    T earlier = item;
    if (ended || take == Take.NONE || (earlier != null && take != Take.LAST)) {
      return next;
    }
    if (items != null) {
      items.add(next);
    } else {
      item = next;
    }
    return earlier;
  }

  @Override
  void end(@Nullable Throwable failure) {
    if (isPulling() && failure == null && !ended) {
      ended = true;
      completedInSubscribe = true;
    } else if (connector.signalsInStep() && !task.loop.isHeld()) {
      task.loop.runInStep(true, () -> {
        if (task.phase() == TaskState.Phase.RUNNING) {
          // The task may be about to await this, and then needs no waking.
          task.loop.followRunningStep();
        }
        decideResult(failure);
      });
    } else {
      decideResult(failure);
    }
  }

  private void decideResult(@Nullable Throwable failure) {
    boolean late;
    T lost = null;
    FutureState<@Nullable T> waiting;
    synchronized (this) {
      late = ended;
      waiting = result;
      if (!late) {
        ended = true;
        error = failure;
        if (failure != null) {
          lost = item; // A value does not count if a failure follows it, such as its commit's.
          item = null;
        }
      }
    }
    discard(lost);
    if (late) {
      if (failure != null) {
        Log.afterCancel(failure);
      }
      return;
    }
    if (waiting != null) {
      settle(waiting);
    }
  }

  /** Has the last signal decide {@code target}, now or when it comes. */
  private FutureState<@Nullable T> decide(FutureState<@Nullable T> target) {
    synchronized (this) {
      if (!ended) {
        result = target;
        return target;
      }
    }
    settle(target);
    return target;
  }

  private void settle(FutureState<@Nullable T> target) {
    T value = item;
    item = null;
    if (error != null) {
      if (!target.fail(error)) {
        report(error);
      }
    } else if (!target.offer(value)) {
      discard(value);
    }
  }

  private void onResultDone(FutureState<?> done) {
    if (!done.isCancelled()) {
      return;
    }
    cancel();
    T lost;
    synchronized (this) {
      if (ended) {
        return; // The last signal will find the future cancelled.
      }
      ended = true;
      lost = item;
      item = null;
    }
    discard(lost);
  }

  private final class Awaited extends FutureState<@Nullable T> {
    private final Publisher<?> source;

    Awaited(Publisher<?> source) {
      super(task.loop, null);
      this.source = source;
    }

    @Override
    protected void onDone() {
      onResultDone(this);
    }

    @Override
    protected Runnable discardOf(Object value) {
      return () -> discard(Unchecked.cast(value));
    }

    @Override
    public boolean isFromSource() {
      return true;
    }

    @Override
    public String describe() {
      return source.toString();
    }
  }

  private static final class Owned<T> extends OwnedSource<@Nullable T> {

    private volatile @Nullable ValueSubscriber<T> subscriber;
    private @Nullable Publisher<?> source;

    Owned(ValueSubscriber<T> subscriber, Publisher<?> source) {
      super(subscriber.task.unread(), subscriber);
      this.subscriber = subscriber;
      this.source = source;
    }

    @Override
    protected void onSourceDone() {
      requireNonNull(subscriber).onResultDone(this);
      subscriber = null;
      source = null;
    }

    @Override
    protected @Nullable Runnable discardOf(Object value) {
      ValueSubscriber<T> live = subscriber;
      return live == null ? null : Discards.of(live.environment(), value);
    }

    @Override
    public String describe() {
      return "toFuture(" + Objects.toString(source, "...") + ")";
    }
  }
}
