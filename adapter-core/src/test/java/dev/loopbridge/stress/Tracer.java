package dev.loopbridge.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.contract.Journal;
import java.util.List;

/** A failure that records where it ends up, so that rounds can overlap. */
@SuppressWarnings("serial")
final class Tracer extends Exception {
  private final Journal<String> fates = new Journal<>();

  Tracer() {
    super("tracer", null, false, false);
  }

  /** Notes the fate of {@code error}, and returns false if it is no tracer. */
  static boolean note(Throwable error, String fate) {
    if (error instanceof Tracer tracer) {
      tracer.fates.add(fate);
    }
    return error instanceof Tracer;
  }

  /** Asserts that the failure has met exactly one of the {@code allowed} fates, and returns it. */
  String assertOneFateOf(String... allowed) {
    List<String> met = fates.entries();
    assertThat(met).as("the fates of the failure").singleElement().isIn((Object[]) allowed);
    return met.get(0);
  }
}
