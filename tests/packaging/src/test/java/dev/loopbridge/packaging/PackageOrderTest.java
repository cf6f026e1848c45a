package dev.loopbridge.packaging;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.loopbridge.CancelledError;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class PackageOrderTest {
  private static final String VERTX = "dev.loopbridge.internal.vertx";
  private static final String SCHEDULER = "dev.loopbridge.internal.scheduler";
  private static final String TASK = "dev.loopbridge.internal.task";
  private static final String DIAGNOSTICS = "dev.loopbridge.internal.diagnostics";
  private static final String MODEL = "dev.loopbridge";
  private static final String SYNC = "dev.loopbridge.sync";
  private static final String BUFFERS = "dev.loopbridge.internal.buffers";
  private static final String STREAMS = "dev.loopbridge.internal.streams";
  private static final String REACTOR = "dev.loopbridge.reactor..";
  private static final String RXJAVA = "dev.loopbridge.rxjava..";

  private static final JavaClasses LIBRARY = new ClassFileImporter()
      .withImportOption(new ImportOption.DoNotIncludeTests())
      .withImportOption(location -> !location.contains("/dev/loopbridge/packaging/"))
      .importPackages("dev.loopbridge");

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ignoreDependency(resideInAPackage(TASK), equivalentTo(CancelledError.class))
        .ensureAllClassesAreContainedInArchitecture()
        .layer("vertx")
        .definedBy(VERTX)
        .layer("scheduler")
        .definedBy(SCHEDULER)
        .layer("task")
        .definedBy(TASK)
        .layer("diagnostics")
        .definedBy(DIAGNOSTICS)
        .layer("model")
        .definedBy(MODEL)
        .layer("sync")
        .definedBy(SYNC)
        .layer("buffers")
        .definedBy(BUFFERS)
        .layer("streams")
        .definedBy(STREAMS)
        .layer("reactor")
        .definedBy(REACTOR)
        .layer("rxjava")
        .definedBy(RXJAVA)
        .layer("blockhound")
        .definedBy("dev.loopbridge.blockhound")
        .whereLayer("blockhound")
        .mayNotAccessAnyLayer()
        .whereLayer("vertx")
        .mayNotAccessAnyLayer()
        .whereLayer("scheduler")
        .mayOnlyAccessLayers("vertx")
        .whereLayer("task")
        .mayOnlyAccessLayers("scheduler")
        .whereLayer("diagnostics")
        .mayOnlyAccessLayers("scheduler", "task")
        .whereLayer("model")
        .mayOnlyAccessLayers("scheduler", "task", "diagnostics")
        .whereLayer("sync")
        .mayOnlyAccessLayers("scheduler", "task", "model")
        .whereLayer("buffers")
        .mayOnlyAccessLayers("scheduler")
        .whereLayer("streams")
        .mayOnlyAccessLayers("scheduler", "task", "diagnostics", "model", "sync", "buffers")
        .whereLayer("reactor")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("rxjava")
        .mayNotBeAccessedByAnyLayer()
        .check(LIBRARY);
  }

  @Test
  void theKernelNamesNoLibraryButMicrometerInOneClass() {
    classes()
        .that()
        .resideInAnyPackage(SCHEDULER, TASK, DIAGNOSTICS)
        .and()
        .haveNameNotMatching(".*[.]ThreadLocals([$].*)?")
        .should()
        .onlyDependOnClassesThat(resideInAnyPackage(
                VERTX,
                SCHEDULER,
                TASK,
                DIAGNOSTICS,
                "java..",
                "org.jspecify..",
                "com.google.errorprone..")
            .or(equivalentTo(CancelledError.class)))
        .check(LIBRARY);
  }

  /** To change one of these classes, you must understand them all. Build new ones on top instead. */
  @Test
  void theKernelsCycleDoesNotGrow() {
    Map<String, Set<String>> uses = new HashMap<>();
    for (JavaClass type : LIBRARY.that(resideInAPackage(TASK))) {
      type.getDirectDependenciesFromSelf()
          .forEach(use -> uses.computeIfAbsent(fileOf(type), any -> new HashSet<>())
              .add(fileOf(use.getTargetClass().getBaseComponentType())));
    }
    String task = TASK + ".TaskState";

    assertThat(reachableFrom(task, uses))
        .filteredOn(other -> reachableFrom(other, uses).contains(task))
        .hasSizeBetween(2, 23);
  }

  @Test
  void onlyTheTreeTouchesTheLinksThatItsLockGuards() {
    noClasses()
        .that()
        .haveNameNotMatching(".*[.](TaskTree|Node)")
        .should()
        .accessFieldWhere(targetOwner(name(TASK + ".Node")))
        .check(LIBRARY);
  }

  @Test
  void noPublicTypeExtendsAnInternalOne() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal..")
        .and()
        .arePublic()
        .should()
        .beAssignableTo(resideInAPackage("dev.loopbridge..internal.."))
        .check(LIBRARY);
  }

  @Test
  void noFieldIsBothPublicAndMutable() {
    fields().that().arePublic().should().beFinal().check(LIBRARY);
  }

  @Test
  void coroutinesRunWithoutReactiveStreams() {
    noClasses()
        .that()
        .resideInAnyPackage(MODEL, SYNC)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.reactivestreams..")
        .check(LIBRARY);
  }

  private static String fileOf(JavaClass type) {
    return type.getName().replaceAll("[$].*", "");
  }

  private static Set<String> reachableFrom(String start, Map<String, Set<String>> uses) {
    Set<String> reached = new TreeSet<>();
    for (var next = new ArrayDeque<>(List.of(start)); !next.isEmpty(); ) {
      uses.getOrDefault(next.remove(), Set.of()).stream().filter(reached::add).forEach(next::add);
    }
    return reached;
  }
}
