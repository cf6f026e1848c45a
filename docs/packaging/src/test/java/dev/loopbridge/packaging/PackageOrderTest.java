package dev.loopbridge.packaging;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class PackageOrderTest {
  private static final String KERNEL = "dev.loopbridge.internal.kernel";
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
        .layer("kernel")
        .definedBy(KERNEL)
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
        .whereLayer("kernel")
        .mayNotAccessAnyLayer()
        .whereLayer("model")
        .mayOnlyAccessLayers("kernel")
        .whereLayer("sync")
        .mayOnlyAccessLayers("kernel", "model")
        .whereLayer("streams")
        .mayOnlyAccessLayers("kernel", "model", "sync")
        .whereLayer("reactor")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("rxjava")
        .mayNotBeAccessedByAnyLayer()
        .check(LIBRARY);
  }

  @Test
  void kernelUsesOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage(KERNEL)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(KERNEL, "java..", "org.jspecify..")
        .check(LIBRARY);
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
