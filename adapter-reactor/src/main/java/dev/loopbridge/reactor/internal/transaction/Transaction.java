package dev.loopbridge.reactor.internal.transaction;

import dev.loopbridge.internal.scheduler.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * A Spring transaction that bodies run in. As its first synchronization, this holds the commit or
 * rollback back while cancelled bodies clean up.
 *
 * <p>Spring keeps a transaction in one mutable {@link TransactionContext}, and swaps its contents to
 * begin another. So tasks never get that object: each await borrows a {@link TransactionView}.
 *
 * <p>This object's monitor guards its own state and that of its participants and views.
 */
final class Transaction
    implements TransactionSynchronization, Ordered, TransactionContexts.StateLender {
  static final Duration CLEAN_UP_LIMIT = Duration.ofSeconds(10);
  private static final Duration TIME_TO_SUBSCRIBE = Duration.ofSeconds(1);

  private enum Phase {
    OPEN,
    /** New awaits run outside, while those that are subscribing just now send their statements. */
    CLOSING,
    /** The commit or rollback is under way, and no further statement may join it. */
    CLOSED,
    COMPLETED
  }

  /** The bodies that have been cancelled, and have not ended. */
  final InProgress cleanUps = new InProgress();
  /** The awaits that may have taken the connection, and not yet used it. */
  final InProgress subscribing = new InProgress();

  private final TransactionContext original;
  private final @Nullable String name;
  /** False under SUPPORTS and its kin, where each statement commits by itself. */
  private final boolean actual;
  /** A thread-safe replacement for Spring's set, which Spring reads on whichever thread cancels. */
  private final Set<TransactionSynchronization> synchronizations;

  private Phase phase = Phase.OPEN;
  /** Synchronizations that one view has registered and not merged yet. Other views do not see them. */
  private final Set<TransactionSynchronization> unshared = new HashSet<>();

  private final Set<SharedContext> contexts = Collections.newSetFromMap(new WeakHashMap<>());
  private final Set<TransactionView> views = Collections.newSetFromMap(new WeakHashMap<>());
  /** The view to lend next. Reusing it lets code that awaits one thing at a time see one context. */
  private @Nullable TransactionView idle;

  private boolean gaveUpOnCleanUps;
  /** Set by {@link #beforeCommit}. A transaction that closes without that call is rolling back. */
  private boolean commits;

  private Transaction(TransactionContext original, Set<TransactionSynchronization> registered) {
    this.original = original;
    this.name = original.getCurrentTransactionName();
    this.actual = original.isActualTransactionActive();
    this.synchronizations = new CopyOnWriteArraySet<>(registered);
  }

  /** Enters a body in the transaction of {@code context}. Returns null if none is under way. */
  static @Nullable Participant join(Context context) {
    TransactionContext current = TransactionContexts.stateIn(context);
    TransactionView.Loan<?> awaiter = context.getOrDefault(TransactionView.Loan.class, null);
    if (awaiter != null && awaiter.isStillIn(current)) {
      return awaiter.join();
    }
    synchronized (current) {
      Set<TransactionSynchronization> registered = current.getSynchronizations();
      if (registered == null) {
        return null;
      }
      if (registered instanceof TransactionView.Synchronizations ofView) {
        return ofView.join(awaiter);
      }
      Transaction transaction = findOrRegister(current, registered);
      return transaction.enter(
          context, awaiter != null && awaiter.isOf(transaction) ? awaiter : null);
    }
  }

  private static Transaction findOrRegister(
      TransactionContext current, Set<TransactionSynchronization> registered) {
    for (TransactionSynchronization each : registered) {
      if (each instanceof Transaction known) {
        return known;
      }
    }
    Transaction transaction = new Transaction(current, registered);
    transaction.synchronizations.add(transaction);
    current.setSynchronizations(transaction.synchronizations);
    return transaction;
  }

  private synchronized Participant enter(
      Context context, TransactionView.@Nullable Loan<?> awaiter) {
    SharedContext outer = awaiter == null ? null : awaiter.sharedContext();
    SharedContext shared = new SharedContext(this, outer, context, synchronizations);
    contexts.add(shared);
    return new Participant(this, shared, awaiter);
  }

  // ---- For participants and views, which hold the monitor

  boolean admitsAwaits() {
    return phase == Phase.OPEN;
  }

  boolean isOpen() {
    return phase == Phase.OPEN || phase == Phase.CLOSING;
  }

  boolean isCompleted() {
    return phase == Phase.COMPLETED;
  }

  /** Returns whether the transaction has begun to roll back, or has ended without a commit. */
  boolean rollsBack() {
    return actual && phase != Phase.OPEN && !commits;
  }

  TransactionView takeView(SharedContext shared) {
    TransactionView view = idle;
    idle = null;
    if (view == null || !view.share() || !view.isOf(shared)) {
      view = new TransactionView(this, shared);
      views.add(view);
    }
    return view;
  }

  void giveBack(TransactionView view) {
    if (idle != null) {
      idle.share();
    }
    idle = view;
  }

  /** Returns the synchronizations that a view starts with. */
  List<TransactionSynchronization> sharedSynchronizations() {
    List<TransactionSynchronization> visible = new ArrayList<>(synchronizations);
    visible.removeIf(each -> each == this || unshared.contains(each));
    return visible;
  }

  void register(TransactionSynchronization added) {
    if (synchronizations.add(added)) {
      unshared.add(added);
    }
  }

  void unregister(TransactionSynchronization added) {
    synchronizations.remove(added);
    unshared.remove(added);
  }

  void share(List<TransactionSynchronization> added) {
    added.forEach(unshared::remove);
  }

  // ---- For the starter

  @Override
  public synchronized void replaceInCopies(Object key, Object resource, Object replacement) {
    contexts.forEach(shared -> shared.replace(key, resource, replacement));
    views.forEach(view -> view.replace(key, resource, replacement));
  }

  @Override
  public synchronized void onRollbackToSavepoint(TransactionContext savepoint) {
    contexts.stream()
        .filter(shared -> shared.isInside(savepoint))
        .forEach(SharedContext::onRollbackToSavepoint);
    views.forEach(view -> view.onRollbackToSavepoint(savepoint));
    views.forEach(TransactionView::closeIfUndone);
  }

  // ---- For Spring

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public Mono<Void> resume() {
    return Mono.fromRunnable(() -> original.setSynchronizations(synchronizations));
  }

  @Override
  public Mono<Void> beforeCommit(boolean isReadOnly) {
    return Mono.defer(() -> {
      setCommits(true);
      return awaitCleanUps();
    });
  }

  @Override
  public Mono<Void> beforeCompletion() {
    return Mono.defer(this::awaitCleanUps)
        .then(Mono.defer(() -> {
          advanceTo(Phase.CLOSING);
          return subscribing.whenEmpty(TIME_TO_SUBSCRIBE, () -> {});
        }))
        .then(Mono.fromRunnable(() -> advanceTo(Phase.CLOSED)));
  }

  @Override
  public Mono<Void> afterCompletion(int status) {
    return Mono.fromRunnable(() -> {
      setCommits(status == STATUS_COMMITTED);
      advanceTo(Phase.COMPLETED);
    });
  }

  private synchronized void setCommits(boolean willOrDid) {
    commits = willOrDid;
  }

  private synchronized Mono<Void> awaitCleanUps() {
    if (idle != null) {
      idle.share();
    }
    return gaveUpOnCleanUps ? Mono.empty() : cleanUps.whenEmpty(CLEAN_UP_LIMIT, this::giveUp);
  }

  private void giveUp() {
    synchronized (this) {
      gaveUpOnCleanUps = true;
    }
    Log.warn((name == null ? "A transaction" : "The transaction of " + name)
        + " has waited ten seconds for a cancelled body to clean up, and now ends without it. That"
        + " body's further statements fail. Shorten the clean-up, or move it into shield(...).");
  }

  private synchronized void advanceTo(Phase next) {
    boolean wasOpen = isOpen();
    phase = next;
    if (wasOpen && !isOpen()) {
      views.forEach(TransactionView::close);
      views.clear();
      idle = null;
    }
  }
}
