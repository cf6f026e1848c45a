/**
 * What both bridges promise, tested once over {@code org.reactivestreams}.
 *
 * <p>A bridge's tests describe its methods as {@link dev.loopbridge.contract.Form}s in a {@link
 * dev.loopbridge.contract.Bridge}, and extend {@link dev.loopbridge.contract.ContractSuite}. A test
 * marked {@link dev.loopbridge.contract.OnEach} then runs on every form to which it applies.
 */
package dev.loopbridge.contract;
