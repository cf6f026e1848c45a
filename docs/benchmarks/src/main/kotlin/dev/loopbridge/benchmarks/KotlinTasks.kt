package dev.loopbridge.benchmarks

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

/** The task rows. On `runBlocking`'s event loop, coroutines take turns as a loop's tasks do. */
internal object KotlinTasks {
  @JvmStatic fun createOnEventLoop(): Sum = runBlocking { create() }

  @JvmStatic fun createOnPool(): Sum = runBlocking(Dispatchers.Default) { create() }

  private suspend fun CoroutineScope.create(): Sum {
    val sum = Sum()
    repeat(Batch.HOPS) { i -> sum.add(async { i }.await()) }
    return sum
  }

  @JvmStatic
  fun takeTurns(): Turns {
    val turns = Turns()
    runBlocking {
      launch { play(turns, 1) }
      play(turns, 0)
    }
    return turns
  }

  private suspend fun play(turns: Turns, player: Int) {
    repeat(Turns.EACH) {
      turns.take(player)
      yield()
    }
  }
}
