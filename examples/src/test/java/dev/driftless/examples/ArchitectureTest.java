package dev.driftless.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PROJECT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.driftless");
  private static final String[] LIBRARY = {
    "dev.driftless.core..",
    "dev.driftless.jdbc..",
    "dev.driftless.cdc..",
    "dev.driftless.hashing..",
    "dev.driftless.transport..",
    "dev.driftless.replication..",
    "dev.driftless.spark.."
  };

  @Test
  void modulesDependOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("dev.driftless.core..")
        .layer("jdbc")
        .definedBy("dev.driftless.jdbc..")
        .layer("cdc")
        .definedBy("dev.driftless.cdc..")
        .layer("hashing")
        .definedBy("dev.driftless.hashing..")
        .layer("transport")
        .definedBy("dev.driftless.transport..")
        .layer("replication")
        .definedBy("dev.driftless.replication..")
        .layer("spark")
        .definedBy("dev.driftless.spark..")
        .layer("testkit")
        .definedBy("dev.driftless.testkit..")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("jdbc")
        .mayOnlyAccessLayers("core")
        .whereLayer("cdc")
        .mayOnlyAccessLayers("core", "jdbc")
        .whereLayer("hashing")
        .mayOnlyAccessLayers("core", "jdbc")
        .whereLayer("transport")
        .mayOnlyAccessLayers("core")
        .whereLayer("replication")
        .mayOnlyAccessLayers("core", "jdbc", "cdc", "transport")
        .whereLayer("spark")
        .mayOnlyAccessLayers("core")
        .whereLayer("testkit")
        .mayOnlyAccessLayers("core")
        .check(PROJECT);
  }

  @Test
  void onlyOneModuleKnowsSpark() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.driftless.spark..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(PROJECT);
  }

  @Test
  void theCoreKnowsNoJdbc() {
    noClasses()
        .that()
        .resideInAPackage("dev.driftless.core..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "javax.sql..")
        .check(PROJECT);
  }

  @Test
  void onlyOneClassInEachModuleChoosesADatabase() {
    String[] databases = {
      "dev.driftless.*.postgresql",
      "dev.driftless.*.mysql",
      "dev.driftless.*.sqlite",
      "dev.driftless.*.h2",
      "dev.driftless.*.sqlserver",
      "dev.driftless.*.oracle"
    };
    noClasses()
        .that()
        .resideOutsideOfPackages(databases)
        .and()
        .haveSimpleNameNotEndingWith("Dialects")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(databases)
        .check(PROJECT);
  }

  @Test
  void theFrontDoorShowsNoTypeOfADependency() {
    DescribedPredicate<JavaClass> foreign =
        JavaClass.Predicates.resideInAnyPackage(
            "org.jooq..",
            "tools.jackson..",
            "io.github.resilience4j..",
            "com.zaxxer..",
            "com.cronutils..");
    noMethods()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(
            "dev.driftless.core",
            "dev.driftless.jdbc",
            "dev.driftless.cdc",
            "dev.driftless.hashing",
            "dev.driftless.transport",
            "dev.driftless.transport.channel",
            "dev.driftless.transport.json",
            "dev.driftless.transport.wire",
            "dev.driftless.transport.json",
            "dev.driftless.transport.channel",
            "dev.driftless.replication")
        .should(
            com.tngtech.archunit.lang.ArchCondition.from(
                DescribedPredicate.describe(
                    "show a type of a dependency",
                    (JavaMethod method) ->
                        method.getAllInvolvedRawTypes().stream().anyMatch(foreign))))
        .check(PROJECT);
  }

  @Test
  void theLibraryLeavesTheJvmAsItIs() {
    noClasses()
        .that()
        .resideInAnyPackage(LIBRARY)
        .should()
        .callMethod(System.class, "setProperty", String.class, String.class)
        .orShould()
        .callMethod(Runtime.class, "addShutdownHook", Thread.class)
        .check(PROJECT);
  }
}
