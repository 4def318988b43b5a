package dev.freshet;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.freshet.server.load.Loader;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.statement.StatementRunner;
import dev.freshet.sql.planning.Planner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Dependencies point one way, between modules and between packages.
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.freshet");

  @ParameterizedTest(name = "{0} uses only {1}")
  @CsvSource({
    "storage, storage",
    "cluster, storage cluster",
    "engine, storage cluster engine",
    "shard, storage cluster engine shard",
    "sql, storage engine sql",
    "server, storage cluster engine shard sql server",
    "replicate, storage cli replicate",
  })
  void eachLayerUsesOnlyThoseBelowIt(String layer, String allowed) {
    String[] packages =
        Stream.of(allowed.split(" ", -1)).map(ArchitectureTest::within).toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(within(layer))
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.freshet..").and(not(resideInAnyPackage(packages))))
        .check(CLASSES);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.freshet.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"storage", "engine", "sql"})
  void theLogicIsPlainJava(String layer) {
    noClasses()
        .that()
        .resideInAPackage(within(layer))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..", "io.netty..", "com.hazelcast..")
        .check(CLASSES);
  }

  @Test
  void onlyTheS3StoreKnowsTheAwsSdk() {
    noClasses()
        .that()
        .resideOutsideOfPackage(within("storage.s3"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("software.amazon..")
        .check(CLASSES);
  }

  @Test
  void onlyTheReplicatorKnowsTheJarsThatAServerLacks() {
    noClasses()
        .that()
        .resideOutsideOfPackage(within("replicate"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.debezium..", "org.apache.kafka..", "org.postgresql..", "org.mariadb..")
        .check(CLASSES);
  }

  @Test
  void apisRunStatementsOnlyThroughJobs() {
    noClasses()
        .that()
        .resideInAPackage(within("server.api"))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(StatementRunner.class, Planner.class, Mixer.class, Loader.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheCommandsThatServeKnowTheServer() {
    noClasses()
        .that()
        .resideInAPackage(within("cli"))
        .and()
        .haveNameNotMatching(
            ".*\\.((Serve|Demo|Store)Command|Serving|ServerFlags|AccessFlags|BucketFlags|ClusterFlags)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            within("server"), within("sql"), within("shard"), within("engine"), within("cluster"))
        .check(CLASSES);
  }

  @Test
  void commandsKnowNothingInsideANode() {
    noClasses()
        .that()
        .resideInAPackage(within("cli"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(within("server.*"), within("sql"), within("shard"), within("engine"))
        .check(CLASSES);
  }

  private static String within(String layer) {
    return "dev.freshet." + layer + "..";
  }
}
