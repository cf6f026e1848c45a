package dev.loopbridge.test;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Checks that a migrated method behaves as the chain that it replaces.
 *
 * <p>The {@linkplain dev.loopbridge.test package} describes the faults and the comparison in full.
 *
 * <pre>{@code
 * assertSameBehaviour(
 *     probe -> new ReactorOrders(probe.watch(Store.class, store)).offer("kettle"),
 *     probe -> mono(() -> new MigratedOrders(probe.watch(Store.class, store)).offer("kettle")));
 * }</pre>
 *
 * <p>Both forms run on virtual time: first as they are, and then with each {@link Fault} in each
 * watched call. They must make and cancel the same calls, with the same arguments and at the same
 * times, and give the same signals. Values are compared by their fields.
 *
 * <p>The check cannot see a branch that the fakes' values do not take, back-pressure, real I/O, or a
 * catch of a type that {@link #alsoFailingWith} does not name.
 *
 * <p>While it runs, the check replaces the schedulers of Reactor and RxJava for the whole JVM. So it
 * must not run beside other tests. Checks wait for one another.
 */
public final class MigrationCheck {
  private final Form<?> chain;
  private final Form<?> body;
  private final List<Scenario.Failure> failures = new ArrayList<>(List.of(
      call -> new RuntimeException(call + " failed"), call -> new IOException(call + " failed")));
  private final List<Exemption> exemptions = new ArrayList<>();
  private final List<Snapshots.Rule<?>> rules = new ArrayList<>();
  private Duration patience = Duration.ofSeconds(10);

  private MigrationCheck(Form<?> chain, Form<?> body) {
    this.chain = requireNonNull(chain, "chain");
    this.body = requireNonNull(body, "body");
  }

  /** Short for {@code compare(chain, body).assertSame()}. */
  public static <T> void assertSameBehaviour(Form<T> chain, Form<T> body) {
    compare(chain, body).assertSame();
  }

  /** Returns a check to set up. Nothing runs before {@link #assertSame}. */
  public static <T> MigrationCheck compare(Form<T> chain, Form<T> body) {
    return new MigrationCheck(chain, body);
  }

  /**
   * Also fails each call with {@code error}, besides a {@code RuntimeException} and an {@code
   * IOException}. Name each type that either form catches or retries.
   */
  public MigrationCheck alsoFailingWith(Supplier<? extends Throwable> error) {
    requireNonNull(error, "error");
    failures.add(call -> requireNonNull(error.get(), "alsoFailingWith's supplier returned null."));
    return this;
  }

  /**
   * Accepts whatever the forms do after these faults in {@code call}: one method, as in "shop.find",
   * or all methods of "shop", or a source.
   */
  public MigrationCheck except(String call, Fault first, Fault... more) {
    exemptions.add(new Exemption(requireNonNull(call, "call"), EnumSet.of(first, more)));
    return this;
  }

  /**
   * Compares each value of {@code type} by what {@code by} makes of it, wherever it occurs in an
   * argument, an item or an exception. If a value has several such types, the first counts.
   */
  public <V> MigrationCheck comparing(Class<V> type, Function<? super V, ?> by) {
    rules.add(new Snapshots.Rule<>(requireNonNull(type, "type"), requireNonNull(by, "by")));
    return this;
  }

  /** Sets how long one step may take in real time. */
  MigrationCheck withPatience(Duration limit) {
    patience = limit;
    return this;
  }

  /**
   * Runs the check.
   *
   * @throws AssertionError if the forms differ. It gives one difference for each call and fault.
   * @throws IllegalStateException if the check cannot judge: a form differs from itself, nothing
   *     watched is subscribed to, a fake never answers, a step blocks for ten seconds, work runs on
   *     a thread out of the check's reach, or an {@link #except} matches no fault that it tried
   */
  public void assertSame() {
    List<String> differences = Simulation.run(patience, simulation -> {
      Judge judge = new Judge(simulation, new Snapshots(rules), chain, body);
      return new Search(judge, failures, exemptions).differences();
    });
    if (!differences.isEmpty()) {
      throw new AssertionError(String.join("\n\n", differences));
    }
  }
}
