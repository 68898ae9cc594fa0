package io.bennu.conformance;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which module may know of which, and of which library. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT = new ClassFileImporter()
      .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
      .withImportOption(location -> !location.contains("ParserImpl"))
      .importPackages("io.bennu");

  @Test
  void modulesDependDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("cli")
        .definedBy("io.bennu.cli..")
        .layer("console")
        .definedBy("io.bennu.console..")
        .layer("avatica")
        .definedBy("io.bennu.avatica..")
        .layer("driver")
        .definedBy("io.bennu.jdbc..")
        .layer("planner")
        .definedBy("io.bennu.planner..", "io.bennu.parser..")
        .optionalLayer("hbase")
        .definedBy("io.bennu.hbase..")
        .layer("cluster")
        .definedBy("io.bennu.cluster..")
        .layer("engine")
        .definedBy("io.bennu.engine..")
        .layer("rpc")
        .definedBy("io.bennu.rpc..")
        .layer("exec")
        .definedBy("io.bennu.exec..")
        .layer("functions")
        .definedBy("io.bennu.functions..")
        .layer("api")
        .definedBy("io.bennu.api..")
        .whereLayer("console")
        .mayOnlyAccessLayers("avatica", "driver", "planner", "rpc", "api")
        .whereLayer("avatica")
        .mayOnlyAccessLayers("driver", "planner", "rpc", "api")
        .whereLayer("driver")
        .mayOnlyAccessLayers("planner", "exec", "api")
        .whereLayer("planner")
        .mayOnlyAccessLayers("exec", "functions", "api")
        .whereLayer("hbase")
        .mayOnlyAccessLayers("cluster", "engine", "rpc", "api")
        .whereLayer("cluster")
        .mayOnlyAccessLayers("engine", "rpc", "exec", "api")
        .whereLayer("engine")
        .mayOnlyAccessLayers("exec", "api")
        .whereLayer("rpc")
        .mayOnlyAccessLayers("exec", "api")
        .whereLayer("exec")
        .mayOnlyAccessLayers("functions", "api")
        .whereLayer("functions")
        .mayOnlyAccessLayers("api")
        .whereLayer("api")
        .mayNotAccessAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void functionsUseOnlyCalcitesRuntime() {
    noClasses()
        .that()
        .resideInAPackage("io.bennu.functions..")
        .should()
        .dependOnClassesThat(resideInAPackage("org.apache.calcite..")
            .and(resideOutsideOfPackages(
                "org.apache.calcite.runtime", "org.apache.calcite.avatica.util")))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.calcite.., io.bennu.planner.. io.bennu.parser.. io.bennu.functions.. io.bennu.avatica.stock..",
    "io.netty.., io.bennu.rpc..",
    "com.google.protobuf.., io.bennu.rpc.. io.bennu.avatica.stock..",
    "org.apache.hc.., io.bennu.avatica..",
    "io.micrometer.., io.bennu.cli.monitor..",
    "org.apache.hadoop.., io.bennu.hbase..",
    "org.rocksdb.., io.bennu.engine.."
  })
  void libraryStaysInItsModules(String library, String owners) {
    noClasses()
        .that()
        .resideOutsideOfPackages(owners.split(" ", -1))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }
}
