package dev.loopbridge.benchmarks

import kotlinx.coroutines.async
import kotlinx.coroutines.flow.buffer
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.reactive.asFlow
import kotlinx.coroutines.reactor.asFlux
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.reactor.flux
import kotlinx.coroutines.reactor.mono
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono
import reactor.util.concurrent.Queues

/** The Reactor rows in kotlinx.coroutines, each builder on its default dispatcher. */
internal object KotlinReactor {
  @JvmStatic
  fun awaitReady(): Mono<Sum> = mono {
    val sum = Sum()
    repeat(Batch.ITEMS) { sum.add(Sources.ready(it).awaitSingle()) }
    sum
  }

  /** Through a Flow, since `Publisher.collect` would request one item at a time. */
  @JvmStatic
  fun iterate(): Mono<Sum> = mono {
    val sum = Sum()
    Sources.range().asFlow().buffer(Queues.SMALL_BUFFER_SIZE).collect { sum.add(it) }
    sum
  }

  /** Like Loopbridge's `flux`, this starts on another thread and lets child tasks send. */
  @JvmStatic fun send(): Flux<Int> = flux { repeat(Batch.ITEMS) { send(it) } }

  /** This does neither, and is what most Kotlin code would use for a simple producer. */
  @JvmStatic fun emit(): Flux<Int> = flow { repeat(Batch.ITEMS) { emit(it) } }.asFlux()

  @JvmStatic
  fun awaitRemote(): Mono<Sum> = mono {
    val sum = Sum()
    repeat(Batch.HOPS) { sum.add(Sources.remote(it).awaitSingle()) }
    sum
  }

  // Nullable, so that the value stays in its box, as it does for the other contenders.
  @JvmStatic fun value(i: Int?): Mono<Int> = mono { i }

  @JvmStatic
  fun request(i: Int): Mono<Int> = mono {
    val id = Sources.remote(i).awaitSingle()
    val first = async { Sources.remote(id).awaitSingle() }
    val second = async { Sources.remote(id + 1).awaitSingle() }
    val third = async { Sources.remote(id + 2).awaitSingle() }
    first.await() + second.await() + third.await()
  }
}
