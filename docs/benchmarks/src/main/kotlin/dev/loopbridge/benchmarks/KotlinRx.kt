package dev.loopbridge.benchmarks

import io.reactivex.rxjava3.core.Flowable
import io.reactivex.rxjava3.core.Single
import kotlinx.coroutines.flow.buffer
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.reactive.asFlow
import kotlinx.coroutines.rx3.asFlowable
import kotlinx.coroutines.rx3.await
import kotlinx.coroutines.rx3.rxFlowable
import kotlinx.coroutines.rx3.rxSingle

/** The RxJava counterparts of [KotlinReactor]. */
internal object KotlinRx {
  @JvmStatic
  fun awaitReady(): Single<Sum> = rxSingle {
    val sum = Sum()
    repeat(Batch.ITEMS) { sum.add(Sources.rxReady(it).await()) }
    sum
  }

  @JvmStatic
  fun iterate(): Single<Sum> = rxSingle {
    val sum = Sum()
    Sources.rxRange().asFlow().buffer(Flowable.bufferSize()).collect { sum.add(it) }
    sum
  }

  @JvmStatic fun send(): Flowable<Int> = rxFlowable { repeat(Batch.ITEMS) { send(it) } }

  @JvmStatic fun emit(): Flowable<Int> = flow { repeat(Batch.ITEMS) { emit(it) } }.asFlowable()
}
