package dev.loopbridge.benchmarks

import io.reactivex.rxjava3.core.Single
import io.vertx.core.Context
import io.vertx.core.parsetools.RecordParser
import io.vertx.kotlin.coroutines.coAwait
import io.vertx.kotlin.coroutines.dispatcher
import io.vertx.kotlin.coroutines.toReceiveChannel
import kotlinx.coroutines.rx3.rxSingle

/** The Vert.x rows, on the dispatcher of vertx-lang-kotlin-coroutines. */
internal object KotlinVertx {
  @JvmStatic
  fun addThree(context: Context): Single<Int> =
    rxSingle(context.dispatcher()) {
      var number = 0
      repeat(3) {
        number =
          context.owner().eventBus().request<Int>(VertxServer.ADD_ONE, number).coAwait().body()
      }
      number
    }

  @JvmStatic
  fun sum(context: Context, parser: RecordParser): Single<Sum> {
    val records = parser.toReceiveChannel(context)
    return rxSingle(context.dispatcher()) {
      val sum = Sum()
      repeat(Batch.HOPS) { sum.add(records.receive().getInt(0)) }
      sum
    }
  }
}
