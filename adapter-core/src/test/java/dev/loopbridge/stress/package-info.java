/**
 * Races, faults and long runs, written once for both bridges. The system properties {@code
 * stress.rounds}, {@code stress.overflows} and {@code stress.full} make them longer.
 */
package dev.loopbridge.stress;
