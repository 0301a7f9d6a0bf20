package org.ulmus.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.ulmus");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("org.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  /** The order is the one that docs/architecture.md lists. */
  @Test
  void packagesDependOnlyOnEarlierPackages() throws IOException {
    List<String> order = new ArrayList<>();
    for (String cell : readFirstColumn("architecture.md", "## Packages")) {
      order.add(("org.ulmus." + cell).replace(".Ulmus", ""));
    }
    for (int i = 0; i < order.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(order.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(order.subList(i + 1, order.size()).toArray(String[]::new))
          .check(CLASSES);
    }
    assertThat(getCoreClasses().map(JavaClass::getPackageName).distinct()).isSubsetOf(order);
  }

  @Test
  void exportedTypesMatchDocumentation() throws IOException {
    Set<String> exported = new HashSet<>();
    Pattern.compile("exports ([\\w.]+);")
        .matcher(Files.readString(Path.of("../framework-core/pom.xml")))
        .results()
        .forEach(match -> exported.add(match.group(1)));
    assertThat(
            getCoreClasses()
                .filter(type ->
                    exported.contains(type.getPackageName())
                        && type.isTopLevelClass()
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
                .map(JavaClass::getSimpleName))
        .containsExactlyInAnyOrderElementsOf(readFirstColumn("java-api.md", "## Types"));
  }

  /** The JVM ignores a pattern that matches nothing. */
  @Test
  void jvmOptionPatternsMatchClasses() throws IOException {
    assertThat(
            Pattern.compile("org\\.ulmus\\.[\\w.]+")
                .matcher(Files.readString(Path.of("src/main/startup/jvm.options")))
                .results()
                .map(MatchResult::group))
        .isNotEmpty()
        .allMatch(prefix -> CLASSES.stream().anyMatch(type -> type.getName().startsWith(prefix)));
  }

  private static Stream<JavaClass> getCoreClasses() {
    return CLASSES.stream()
        .filter(
            type -> type.getSource().orElseThrow().getUri().toString().contains("framework-core"));
  }

  /** Returns the code spans in the first column of the tables in one section of a page. */
  private static List<String> readFirstColumn(String page, String heading) throws IOException {
    return Files.readAllLines(Path.of("../docs", page)).stream()
        .dropWhile(line -> !line.equals(heading))
        .skip(1)
        .takeWhile(line -> !line.startsWith("## "))
        .filter(line -> line.startsWith("| `"))
        .flatMap(line ->
            Pattern.compile("`(.+?)`").matcher(line.substring(0, line.indexOf('|', 1))).results())
        .map(match -> match.group(1))
        .toList();
  }

  @Test
  void onlyCommandLinePrintsOrExits() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..cli")
        .should(ACCESS_STANDARD_STREAMS)
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(CLASSES);
  }

  @Test
  void staticFieldsAreFinal() {
    fields().that().areStatic().should().beFinal().check(CLASSES);
  }

  @Test
  void cudaBackendDoesNotDependOnJCuda() {
    noClasses()
        .that()
        .haveSimpleName("CudaBackend")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jcuda..")
        .check(CLASSES);
  }

  @Test
  void onlyVectorKernelClassesDependOnVectorApi() {
    noClasses()
        .that()
        .haveNameNotMatching("org.ulmus.simd.(VectorKernels|VectorTile|Species)")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.incubator.vector")
        .check(CLASSES);
  }
}
