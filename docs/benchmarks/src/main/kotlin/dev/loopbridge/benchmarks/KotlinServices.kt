package dev.loopbridge.benchmarks

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.flatMapMerge
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.reactor.mono
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import reactor.core.publisher.Mono

/** The rows that have the shape of a service in migration, each on its default dispatcher. */
internal object KotlinServices {
  @JvmStatic
  fun awaitBuilder(): Mono<Sum> = mono {
    val sum = Sum()
    repeat(Batch.HOPS) { sum.add(KotlinReactor.value(it).awaitSingle()) }
    sum
  }

  @JvmStatic fun controller(i: Int): Mono<Int> = mono { service(i).awaitSingle() }

  private fun service(i: Int): Mono<Int> = mono {
    Sources.remote(repository(i).awaitSingle()).awaitSingle()
  }

  private fun repository(i: Int): Mono<Int> = mono { Sources.remote(i).awaitSingle() }

  @JvmStatic
  fun timed(i: Int): Mono<Int> = mono {
    withTimeout(TimedRequest.LIMIT.toMillis()) { Sources.remote(i).awaitSingle() }
  }

  @JvmStatic
  fun runReady(): Sum {
    val sum = Sum()
    repeat(Batch.HOPS) { sum.add(runBlocking { Sources.ready(it).awaitSingle() }) }
    return sum
  }

  @JvmStatic fun blockingCallsOnEventLoop(): Sum = runBlocking { blockingCalls() }

  @JvmStatic fun blockingCallsOnPool(): Mono<Sum> = mono { blockingCalls() }

  private suspend fun blockingCalls(): Sum {
    val sum = Sum()
    repeat(Batch.HOPS) { sum.add(withContext(Dispatchers.IO) { it }) }
    return sum
  }

  @JvmStatic fun mapRemote(): Mono<Sum> = mono { mergeCalls() }

  @JvmStatic fun mapRemoteOnEventLoop(): Sum = runBlocking { mergeCalls() }

  @OptIn(ExperimentalCoroutinesApi::class)
  private suspend fun mergeCalls(): Sum {
    val sum = Sum()
    MapRemote.INPUT.asFlow()
      .flatMapMerge(MapRemote.AT_ONCE) { flow { emit(Sources.remote(it).awaitSingle()) } }
      .collect { sum.add(it) }
    return sum
  }
}
