/**
 * Random programs that nest the public API, run on virtual time and cancelled at a random turn.
 *
 * <p>{@code -Dstress.programs=200000} runs more of them, and {@code -Dstress.seed=17} just that one.
 * To cover another method, add a {@link dev.loopbridge.programs.Kind} to one of the lists that
 * {@code Program} draws from.
 */
package dev.loopbridge.programs;
