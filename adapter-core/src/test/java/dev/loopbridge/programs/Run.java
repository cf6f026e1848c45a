package dev.loopbridge.programs;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.loopbridge.EventLoop;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.streams.Internals;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.programs.Program.Fate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** One run of a program, as a subscription on a loop and a virtual clock of its own. */
final class Run implements Subscriber<Integer> {
  private static final Duration LONG_AFTER = Duration.ofDays(365);

  private record Entered(Frame frame, Node node) {}

  final Books books = new Books();
  final Sharing shared = new Sharing();
  final Dialect dialect;
  final Calls calls;

  private final Program program;
  private final EventLoop loop = EventLoop.create(TimeSource.virtual());
  private final Clock clock = Internals.loopOf(loop).clock;
  private final Frame root = Frame.outermost(this).inNewScope();
  private final Map<Object, Entered> running = new ConcurrentHashMap<>();

  private final Set<Canceller> unowned = ConcurrentHashMap.newKeySet();
  private final Set<String> reached;
  private final AtomicBoolean disposed = new AtomicBoolean();
  private volatile Subscription subscription;
  private volatile boolean closing;
  private volatile boolean signalled;

  Run(Program program, Calls calls, Dialect dialect, Set<String> reached) {
    this.program = program;
    this.calls = calls;
    this.dialect = dialect;
    this.reached = reached;
  }

  /** Returns what went wrong. */
  List<String> execute() throws Exception {
    CountDownLatch quiet = new CountDownLatch(1);
    loop.execute(() -> {
      // The clock gets this far only when no loop has anything left to do. The program's own loop
      // cannot hold the timer, as it may be closed.
      new Loop(clock, ThreadKind.chosen(), null)
          .schedule(clock.after(LONG_AFTER), RunOn.ANY_THREAD, quiet::countDown);
      start();
    });
    if (!quiet.await(Steps.PATIENCE.toNanos(), NANOSECONDS)) {
      return List.of("no end: a loop is still busy");
    }
    running.values().forEach(stuck -> books.breach("no finally: " + stuck.node().label()));
    if (!signalled && !disposed.get()) {
      books.breach("no end: the subscriber got no last signal");
    }
    shared.audit(books);
    return books.audit();
  }

  private void start() {
    dialect
        .builder(loop, () -> root.produceAsBody(program.body()), this::discard)
        .subscribe(this);
    if (program.fate() == Fate.LEFT_ALONE) {
      return;
    }
    if (program.time().isZero()) {
      strikeAfter(program.turns());
    } else {
      loop.callLater(program.time(), () -> strikeAfter(program.turns()));
    }
  }

  private void strikeAfter(int turns) {
    if (turns > 0) {
      loop.execute(() -> strikeAfter(turns - 1));
    } else if (program.fate() == Fate.DISPOSED) {
      dispose();
    } else {
      closing = true;
      unowned.forEach(Canceller::allow);
      cancelRoot(loop::close);
    }
  }

  void dispose() {
    if (!disposed.getAndSet(true)) {
      cancelRoot(subscription::cancel);
    }
  }

  private void cancelRoot(Runnable cancel) {
    root.canceller().allow();
    cancel.run();
    root.canceller().expectFrom(now());
  }

  void allowOnClose(Canceller canceller) {
    unowned.add(canceller);
    if (closing) {
      canceller.allow();
    }
  }

  boolean isClosing() {
    return closing;
  }

  long now() {
    return clock.now();
  }

  void discard(Object item) {
    books.close(item, "discarded");
  }

  Object enter(Frame frame, Node node) {
    reached.add(node.kind().name());
    Object entry = new Object();
    running.put(entry, new Entered(frame, node));
    return entry;
  }

  void leave(Object entry) {
    running.remove(entry);
  }

  /** Checks that nothing still runs that the body in {@code scope} owns. */
  void checkEnded(Frame scope) {
    for (Entered late : running.values()) {
      if (late.frame().scopes().contains(scope.canceller())) {
        books.breach("outlived its owner: " + late.node().label());
      }
    }
  }

  @Override
  public void onSubscribe(Subscription given) {
    subscription = given;
    given.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(Integer item) {
    root.receive(item);
  }

  @Override
  public void onError(Throwable error) {
    boolean ofClose = closing && error instanceof CancellationException;
    books.closeFailures(ofClose ? error.getCause() : error, "signalled");
    onComplete();
  }

  @Override
  public void onComplete() {
    signalled = true;
    checkEnded(root);
  }
}
