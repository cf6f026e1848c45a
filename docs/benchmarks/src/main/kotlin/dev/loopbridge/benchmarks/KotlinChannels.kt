package dev.loopbridge.benchmarks

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.launch
import kotlinx.coroutines.reactor.mono
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import reactor.core.publisher.Mono

/** The rows about queues and locks. */
internal object KotlinChannels {
  private val mutex = Mutex()

  @JvmStatic fun onEventLoop(capacity: Int, items: Int): Sum = runBlocking { pass(capacity, items) }

  @JvmStatic fun onPool(capacity: Int, items: Int): Mono<Sum> = mono { pass(capacity, items) }

  private suspend fun CoroutineScope.pass(capacity: Int, items: Int): Sum {
    val channel = Channel<Int>(capacity)
    launch { repeat(items) { channel.send(it) } }
    val sum = Sum()
    repeat(items) { sum.add(channel.receive()) }
    return sum
  }

  @JvmStatic
  fun lock(): Mono<Sum> = mono {
    val sum = Sum()
    repeat(Batch.ITEMS) { mutex.withLock { sum.add(it) } }
    sum
  }
}
