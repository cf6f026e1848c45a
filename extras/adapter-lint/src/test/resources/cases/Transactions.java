import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import org.springframework.transaction.annotation.*;
import reactor.core.publisher.*;

class Transactions extends Shop {
  @Transactional
  Mono<String> returnsMono() { // warning: Add rollbackFor = Exception.class
    return mono(() -> await(repo.save("a")));
  }

  @Transactional(
      timeout = 5,
      rollbackFor = {})
  Flowable<String> returnsAnRxBuilder() { // warning: returnsAnRxBuilder() is @Transactional
    return flowable(out -> out.emit("a"));
  }

  @Transactional
  Mono<String> returnsABuilderBehindOperators() { // warning: commits
    return repo.find("a").flatMap(id -> mono(() -> id)).retry(2);
  }

  @Transactional
  Mono<String> returnsABuilderFromAVariable() { // warning: commits
    Mono<String> work = mono(() -> "a");
    return work;
  }

  @Transactional
  Mono<String> returnsABuilderFromAHelper() { // warning: commits
    return build();
  }

  private Mono<String> build() {
    return mono(() -> "a");
  }

  @jakarta.transaction.Transactional
  Mono<String> jakartaAnnotation() { // warning: Add rollbackOn = Exception.class
    return mono(() -> "a");
  }

  @Transactional
  class AnnotationOnTheClass {
    public Mono<String> place() { // warning: place()
      return mono(() -> "a");
    }
  }

  private interface Orders {
    @Transactional
    Mono<String> place();
  }

  class AnnotationOnTheInterface implements Orders {
    @Override
    public Mono<String> place() { // warning: place()
      return mono(() -> "a");
    }
  }

  @Transactional
  private @interface UnitOfWork {}

  @UnitOfWork
  Mono<String> composedAnnotation() { // warning: commits
    return mono(() -> "a");
  }

  @Transactional(rollbackFor = Exception.class)
  Mono<String> rollsBackForAClass() {
    return mono(() -> "a");
  }

  @Transactional(rollbackForClassName = "Exception")
  Mono<String> rollsBackForAName() {
    return mono(() -> "a");
  }

  @jakarta.transaction.Transactional(rollbackOn = Exception.class)
  Mono<String> jakartaRollsBack() {
    return mono(() -> "a");
  }

  @Transactional(readOnly = true)
  Mono<String> readOnly() {
    return mono(() -> "a");
  }

  @Transactional(propagation = Propagation.NOT_SUPPORTED)
  Mono<String> runsOutsideAnyTransaction() {
    return mono(() -> "a");
  }

  @Transactional
  Mono<String> returnsAPlainChain() {
    return repo.save("a");
  }

  @Transactional
  Mono<String> subscribesToABuilderOnTheSide() {
    mono(() -> "a").subscribe();
    return repo.save("a");
  }

  @Transactional
  String returnsAPlainValue() throws Exception {
    return await(mono(() -> "a"));
  }

  Mono<String> hasNoTransaction() {
    return mono(() -> "a");
  }

  @Transactional
  class MethodOverridesItsClass {
    @Transactional(rollbackFor = Exception.class)
    public Mono<String> place() {
      return helper();
    }

    private Mono<String> helper() {
      return mono(() -> "a");
    }
  }
}
