package io.toplog.job;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.apache.flink.annotation.Internal;
import org.junit.jupiter.api.Test;

/** What a pom cannot say: the rules inside a module. */
final class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.toplog");

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.toplog.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theEnginesKnowNothingOfTheCommandLine() {
        noClasses()
                .that()
                .resideInAnyPackage("..job.topology", "..job.embedded", "..job.threads")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..job.cli..")
                .check(PRODUCT);
    }

    @Test
    void eachServersClientStaysInItsConnector() {
        keep("org.elasticsearch..", "..connectors.elasticsearch.client");
        keep("org.sqlite..", "..connectors.directory");
        keep("..connectors.directory", "..connectors.directory", "..connectors.sink");
        keep("..connectors.elasticsearch..", "..connectors.elasticsearch..", "..connectors.sink");
        keep("org.apache.http..", "..connectors.elasticsearch.client");
        keep("org.apache.kafka..", "..connectors.kafka..", "..connectors.hits");
    }

    @Test
    void theInternalsOfKafkaAndOfItsConnectorAreUsedInOnePackageEach() {
        keep("org.apache.kafka..internals..", "..connectors.kafka.batch");
        noClasses()
                .that()
                .resideOutsideOfPackage("..connectors.kafka.state")
                .should()
                .dependOnClassesThat(
                        resideInAPackage("org.apache.flink.connector..").and(annotatedWith(Internal.class)))
                .check(PRODUCT);
    }

    private static void keep(String library, String... users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(users)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PRODUCT);
    }
}
