import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class DroppedResult extends Shop {
  void methodReferenceGivenToForEach() throws Exception {
    forEach(ids, repo::save); // error: Write a lambda that passes it to await(...)
  }

  void lambdaGivenToRxForEach() throws Exception {
    forEach(rxIds, id -> rx.save(id)); // error: the Completable that save() returns
  }

  Completable bodyWithNoResult() {
    return completable(() -> rx.save("a")); // error: save()
  }

  void actionOfAJdkForEach() {
    sleep(SECOND);
    list.forEach(repo::save); // error: save()
  }

  void actionOfDoOnNext() throws Exception {
    awaitList(rxIds.doOnNext(rx::save)); // error: Return it from flatMap
  }

  void resultOfABlockThatIsIgnored() throws Exception {
    withTimeout(SECOND, () -> repo.save("a")); // error: save()
    mapConcurrent(list, 4, rx::save); // error: save()
    toThread(() -> repo.save("a")); // error: save()
  }

  void eitherBranchOfAResult() throws Exception {
    withTimeout(SECOND, () -> {
      sleep(SECOND);
      return flag ? null : repo.save("a"); // error: save()
    });
  }

  void resultOfNestedBlocks() throws Exception {
    withTimeout(SECOND, () -> within(Mono::retry, () -> repo.save("a"))); // error: save()
  }

  void resultOfATaskThatNobodyKeeps() throws Exception {
    createTask(() -> repo.save("a")); // error: save()
    await(createTask(() -> repo.save("a"))); // error: save()
    runTaskGroup(group -> group.createTask(() -> rx.save("a"))); // error: save()
  }

  void resultOfRun() throws Exception {
    run(() -> repo.save("a")); // error: save()
  }

  Mono<Void> resultOfABuilderThatThenDiscards() {
    return mono(() -> repo.save("a")).timeout(SECOND).then(); // error: save()
  }

  Completable resultOfAnRxBuilderThatIsIgnored() {
    return single(() -> rx.save("a")).ignoreElement(); // error: save()
  }

  void resultOfABuilderThatIsOnlySubscribedTo() {
    mono(() -> repo.save("a")).subscribe(); // error: save()
    mono(() -> repo.save("a")).block(); // error: save()
  }

  Mono<Void> resultOfABuilderInFlatMap() {
    return ids.flatMap(id -> mono(() -> repo.save(id))).then(); // error: save()
  }

  void mapInPlaceOfFlatMap() throws Exception {
    await(ids.map(repo::save).then()); // error: save()
    list.stream().map(rx::save).toList(); // error: save()
  }

  Mono<?> resultBehindAWildcard() {
    return mono(() -> repo.save("a")); // warning: becomes a plain Object
  }

  Single<Object> resultInferredAsObject() {
    return single(() -> rx.save("a")); // warning: becomes a plain Object
  }

  void timeoutAroundAssemblyAlone() throws Exception {
    Mono<String> late = withTimeout(SECOND, () -> repo.find("a")); // warning: inside withTimeout()
    await(late);
  }

  void taskThatOnlyBuilds(List<Task<?>> tasks) {
    tasks.add(createTask(() -> repo.save("a"))); // warning: only builds the Mono
  }

  void operandOfZipThatOnlyBuilds() throws Exception {
    zip(() -> repo.save("a"), () -> "b", (a, b) -> null); // warning: inside zip()
  }

  void operandsThatOnlyBuild() throws Exception {
    log(race(() -> rx.find("a"), () -> await(rx.find("b")))); // warning: inside race()
    log(await(gather(() -> repo.save("a")))); // warning: inside gather()
    log(await(gatherSettled(() -> repo.save("a")))); // warning: inside gatherSettled()
    log(shield(() -> repo.save("a"))); // warning: inside shield()
  }

  void operandsThatAwait() throws Exception {
    log(race(() -> await(rx.find("a")), toFuture(repo.find("b"))));
    log(await(gather(() -> await(repo.save("a")))));
  }

  void combinerThatBuildsWhatIsAwaitedNext() throws Exception {
    Mono<String> saved = zip(() -> "a", () -> "b", (a, b) -> repo.save(a + b));
    await(saved);
  }

  void actionThatAwaits() throws Exception {
    forEach(ids, id -> await(repo.save(id)));
    forEach(rxIds, id -> await(rx.save(id)));
  }

  void actionThatCollects(List<Mono<String>> work) throws Exception {
    forEach(ids, id -> work.add(repo.save(id)));
  }

  void actionThatReturnsAnOldEntry(Map<String, Mono<String>> cache) throws Exception {
    forEach(ids, cache::remove);
  }

  void operatorsThatSubscribe() throws Exception {
    await(ids.concatMap(repo::save).then());
    await(rxIds.flatMapCompletable(rx::save));
    await(Mono.defer(() -> repo.save("a")).onErrorResume(e -> repo.find("a")));
  }

  void operatorThatEmitsPublishersOfItsOwn() throws Exception {
    await(ids.flatMap(repo::open).then());
  }

  void operatorOfWithin() throws Exception {
    within(work -> work.retry(2), () -> await(repo.save("a")));
    within(Mono::retry, () -> await(repo.save("a")));
  }

  void assemblyFunctionWhoseResultIsAwaited() throws Exception {
    await(repo.find("a").as(Mono::retry).transform(work -> work.retry(2)));
  }

  Flux<String> builderThatIsFlattened() {
    return mono(() -> repo.all()).flatMapMany(all -> all);
  }

  Flux<String> builderThatIsFlattenedByAFunctionObject() {
    return mono(() -> repo.all()).flatMapMany(Function.identity());
  }

  Mono<Flux<String>> builderWhoseTypeSaysWhatItHolds() {
    return mono(() -> repo.all());
  }

  Mono<? extends Flux<String>> builderBehindABoundedWildcard() {
    return mono(() -> repo.all());
  }

  void resultThatIsAwaitedInTurn() throws Exception {
    await(await(mono(() -> repo.save("a"))));
  }

  void blockThatAwaitsBeforeItBuilds() throws Exception {
    Mono<String> next = withTimeout(SECOND, () -> repo.save(await(repo.find("a"))));
    await(next);
  }

  void blockThatMaySuspendOutOfSight(Planner planner) throws Exception {
    await(withTimeout(SECOND, () -> planner.plan()));
  }

  private interface Planner {
    Mono<String> plan() throws Exception;
  }

  void blockThatPicksAStream() throws Exception {
    awaitList(withTimeout(SECOND, () -> repo.all()));
  }

  void publisherBuiltOnAThreadAndAwaited() throws Exception {
    await(toThread(() -> repo.save("a")));
  }

  void publishersCollectedAndMerged() throws Exception {
    await(Mono.when(list.stream().map(repo::save).toList()));
    awaitList(Flux.merge(ids.map(repo::save)));
  }

  void innerPublishersSubscribedByAnOperator(Consumer<Mono<String>> start) throws Exception {
    await(ids.map(repo::save).doOnNext(Mono::subscribe).then());
    await(ids.map(repo::save).doOnNext(start).then());
  }

  void supplierThatIsStored() throws Exception {
    Supplier<Mono<String>> work = () -> repo.save("a");
    await(work.get());
  }

  void callThatIsExpectedToThrow() {
    sleep(SECOND);
    assertThrows(NullPointerException.class, () -> repo.save(null));
    assertThatThrownBy(() -> mono((Coroutine<String>) null));
  }

  void resultOfAScopeThatIsIgnored() throws Exception {
    uncancellable(() -> repo.save("a")); // error: save()
    scope(() -> rx.save("a")); // error: save()
    using(repo.find("a"), repo::save, repo::find); // error: save()
  }

  void releaseOfUsingIsSubscribedTo() throws Exception {
    using(repo.find("a"), id -> await(repo.save(id)), repo::save);
    using(rx.find("a"), id -> await(rx.find(id)), rx::save);
  }
}
