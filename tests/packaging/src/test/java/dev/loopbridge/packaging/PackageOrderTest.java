package dev.loopbridge.packaging;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class PackageOrderTest {
  private static final String SCHEDULER = "dev.loopbridge.internal.scheduler";
  private static final String TASK = "dev.loopbridge.internal.task";
  private static final String DIAGNOSTICS = "dev.loopbridge.internal.diagnostics";
  private static final String MODEL = "dev.loopbridge";
  private static final String SYNC = "dev.loopbridge.sync";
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
        .ensureAllClassesAreContainedInArchitecture()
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
        .whereLayer("scheduler")
        .mayNotAccessAnyLayer()
        .whereLayer("task")
        .mayOnlyAccessLayers("scheduler")
        .whereLayer("diagnostics")
        .mayOnlyAccessLayers("scheduler", "task")
        .whereLayer("model")
        .mayOnlyAccessLayers("scheduler", "task", "diagnostics")
        .whereLayer("sync")
        .mayOnlyAccessLayers("scheduler", "task", "model")
        .whereLayer("streams")
        .mayOnlyAccessLayers("scheduler", "task", "model", "sync")
        .whereLayer("reactor")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("rxjava")
        .mayNotBeAccessedByAnyLayer()
        .check(LIBRARY);
  }

  @Test
  void theKernelUsesOnlyTheJdkAndInOneClassMicrometer() {
    classes()
        .that()
        .resideInAnyPackage(SCHEDULER, TASK, DIAGNOSTICS)
        .and()
        .haveNameNotMatching(".*[.]ThreadLocals([$].*)?")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            SCHEDULER, TASK, DIAGNOSTICS, "java..", "org.jspecify..", "com.google.errorprone..")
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
}
