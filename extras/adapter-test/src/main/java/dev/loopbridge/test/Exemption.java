package dev.loopbridge.test;

import static java.util.stream.Collectors.joining;

import java.util.Set;

/** One {@link MigrationCheck#except}. */
record Exemption(String call, Set<Fault> faults) {
  boolean covers(Request request, Fault fault) {
    return faults.contains(fault) && (call.equals(request.name()) || call.equals(request.owner()));
  }

  /** Returns it as the user writes it. */
  @Override
  public String toString() {
    return faults.stream()
        .map(Fault::name)
        .collect(joining(", ", ".except(\"" + call + "\", ", ")"));
  }
}
