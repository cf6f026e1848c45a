/**
 * The compile-time check: a javac plugin that knows the library by qualified name alone.
 *
 * <p>When javac has analysed a top-level class, {@code OutlineScanner} lists its bodies and calls,
 * and each {@code Rule} looks through that {@code Outline}. Whether a call suspends may depend on a
 * class that javac has not reached yet, and by then it will have rewritten this one's trees. So a
 * rule decides all that it needs trees for at once, and leaves its finding waiting on a {@code
 * Fact}.
 *
 * <h2>What it looks at</h2>
 *
 * <ul>
 *   <li>The lambdas that the library takes, {@code @Suspending} methods, and the methods of a
 *       {@code @CoroutineTest}. The lambda of {@code List.forEach}, {@code Optional} or a {@code
 *       Stream} counts as part of the code around it.
 *   <li>Methods that call a suspending method, in all the files that are compiled together. A call
 *       through an interface is known to suspend only if the method is {@code @Suspending}.
 *   <li>Methods that such code calls in its own file, since a helper whose only await was forgotten
 *       suspends nowhere.
 *   <li>For dropped publishers alone: plain {@code @Transactional} methods, and whatever they or
 *       suspending code call in other files. There a finding is only a warning, as that code may be
 *       unmigrated.
 * </ul>
 *
 * <h2>What it leaves alone</h2>
 *
 * <ul>
 *   <li>A result that is safe to drop: of a Mockito verification, of a Vert.x method that
 *       subscribes to its own {@code rx} twin, of a method marked {@code @CanIgnoreReturnValue}, or
 *       a subtype of a publisher.
 *   <li>A stage that is stored, returned, passed on, or handled with {@code whenComplete}, {@code
 *       exceptionally} or {@code handle}. So it misses that the timeout in {@code
 *       await(withTimeout(limit, () -> stage))} does not cover the stage.
 *   <li>A {@code block()} in another file, unless that method suspends too. It may have callers
 *       that can block.
 *   <li>A missing {@code rollbackFor} on a read-only transaction, or on a propagation that starts
 *       none.
 *   <li>A chain that visibly retains, copies or allocates its buffers.
 * </ul>
 *
 * <h2>False warnings</h2>
 *
 * <p>It does not see a rollback rule that is set for the whole application. It also assumes that an
 * unseen source can fail with a checked exception, and lends its buffers. Suppress such a warning.
 * If the check itself fails on a class, it prints a note and the build goes on.
 */
@NullMarked
package dev.loopbridge.lint;

import org.jspecify.annotations.NullMarked;
