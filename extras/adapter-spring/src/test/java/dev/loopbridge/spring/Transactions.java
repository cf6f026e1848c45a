package dev.loopbridge.spring;

import dev.loopbridge.Coroutine;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/**
 * A service with a plain method for each kind of transaction. Each runs the block that it is given.
 */
class Transactions {
  @Transactional
  void required(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(propagation = Propagation.REQUIRES_NEW)
  void requiresNew(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(propagation = Propagation.NESTED)
  void nested(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(propagation = Propagation.SUPPORTS)
  void supports(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(propagation = Propagation.NOT_SUPPORTED)
  void notSupported(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(propagation = Propagation.MANDATORY)
  void mandatory(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(propagation = Propagation.NEVER)
  void never(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(noRollbackFor = IOException.class, rollbackFor = FileNotFoundException.class)
  void sparingIo(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(noRollbackFor = Throwable.class)
  void sparingAll(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(propagation = Propagation.NESTED, noRollbackFor = IOException.class)
  void nestedSparingIo(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(
      propagation = Propagation.SUPPORTS,
      readOnly = true,
      noRollbackFor = IOException.class)
  void readOnlySupports(Coroutine.OfVoid block) throws Exception {
    block.await();
  }

  @Transactional(propagation = Propagation.SUPPORTS, readOnly = true)
  Mono<Void> reactiveReadOnlySupports(Mono<Void> work) {
    return work;
  }

  @Transactional
  ResponseEntity<Mono<Void>> respondingLater(Runnable block) {
    block.run();
    return ResponseEntity.ok(Mono.empty());
  }

  @Transactional
  <T> T returning(Coroutine<T> block) throws Exception {
    return block.await();
  }

  @Transactional
  Mono<Void> reactive(Mono<Void> work) {
    return work;
  }
}
