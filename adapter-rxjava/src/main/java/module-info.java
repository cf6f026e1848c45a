/** The bridge between coroutines and RxJava 3. */
module dev.loopbridge.rxjava {
  requires transitive dev.loopbridge;
  requires transitive org.reactivestreams;
  requires transitive io.reactivex.rxjava3;
  requires static com.google.errorprone.annotations;
  requires static transitive org.jspecify;

  exports dev.loopbridge.rxjava;

  provides dev.loopbridge.internal.scheduler.Library with
      dev.loopbridge.rxjava.internal.RxLibrary;
}
