package dev.loopbridge.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** Keeps the plugin's list of suspending methods in step with the library. */
class LibraryTest {
  private static final List<String> PACKAGES = List.of(
      "dev.loopbridge", "dev.loopbridge.sync", "dev.loopbridge.reactor", "dev.loopbridge.rxjava");

  private static final Set<String> NEVER_SUSPEND = Set.of("""
      addDoneCallback asCompleted asCoroutine callAt callLater callSoon cancel clear close
      compareTo completable complete context create createDaemonTask createFuture createTask current
      currentTask done dumpTasks ensureFuture equals error execute fail flowable flux gather
      gatherSettled generate hashCode isCancelled isClosed isDone isEmpty isFull isLocked isSet
      iterate iterator mapOrdered mapUnordered maybe mono name observable offer outcome pending plus poll
      release removeDoneCallback reschedule result run runUntilComplete set setExceptionHandler
      shield signal signalAll since single size system taskDone time toCompletable toCompletableFuture
      toFlowable toFlowableInOrder toFlux toFluxInOrder toFuture toMaybe toMono toObservable
      toSingle toString value valueOf values virtual
      """.split("\\s+"));

  @Test
  void everyPublicMethodIsKnownToSuspendOrNot() {
    JavacTask task = (JavacTask)
        ToolProvider.getSystemJavaCompiler().getTask(null, null, null, null, null, null);
    Elements elements = task.getElements();
    List<ExecutableElement> methods = PACKAGES.stream()
        .flatMap(name -> publicMethodsIn(elements.getPackageElement(name)))
        .toList();

    assertThat(methods).anyMatch(LibraryTest::suspends);
    assertThat(methods.stream()
            .filter(method -> !suspends(method))
            .filter(method -> !NEVER_SUSPEND.contains(method.getSimpleName().toString()))
            .map(method -> method.getEnclosingElement() + "." + method))
        .as("Add each of these to Library if it suspends, and to NEVER_SUSPEND if it does not")
        .isEmpty();
  }

  private static boolean suspends(ExecutableElement method) {
    return Library.suspends(
        Names.of(method.getEnclosingElement()),
        method.getSimpleName().toString(),
        method.getParameters().size());
  }

  private static Stream<ExecutableElement> publicMethodsIn(Element container) {
    return container.getEnclosedElements().stream()
        .filter(member -> member.getModifiers().contains(Modifier.PUBLIC))
        .flatMap(member -> switch (member.getKind()) {
          case METHOD -> Stream.of((ExecutableElement) member);
          default -> member instanceof TypeElement ? publicMethodsIn(member) : Stream.empty();
        });
  }
}
