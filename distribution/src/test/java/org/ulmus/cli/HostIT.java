package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The project examples/host, built from the BOM and run in each deployment mode. */
class HostIT {
  private static final String MAIN = "com.example.host.Main";
  private static final String VECTOR_API = "--add-modules=jdk.incubator.vector";

  @TempDir static Path tempDirectory;

  private static Path target;

  @BeforeAll
  static void buildProject() throws Exception {
    target = ExampleProject.build("host", tempDirectory);
  }

  private static void assertPrintsExpectedOutput(String... javaArguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(javaArguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    CommandResult result =
        CommandResult.runProcess(
            new ProcessBuilder(command).directory(target.toFile()), tempDirectory);
    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.err().lines()).allMatch(line -> line.contains("Using incubator modules"));
    assertThat(result.out().lines())
        .isNotEmpty()
        .containsExactlyElementsOf(
            DocsTest.readExpectedOutput(
                target.resolveSibling("src/main/java/com/example/host/Main.java")));
  }

  @Test
  void runsOnClassPathWithoutJvmOptions() throws Exception {
    assertPrintsExpectedOutput("-cp", "host.jar" + File.pathSeparator + "lib/*", MAIN);
  }

  @Test
  void runsOnModulePath() throws Exception {
    assertPrintsExpectedOutput(
        VECTOR_API,
        "-p",
        "host.jar" + File.pathSeparator + "lib",
        "-m",
        "com.example.host/" + MAIN);
  }

  @Test
  void runsFromShadedJar() throws Exception {
    assertPrintsExpectedOutput(VECTOR_API, "-jar", "host-all.jar");
  }

  @Test
  void runsInChildClassLoaderWithoutLeakingThreads() throws Exception {
    String testClasses = Path.of("target", "test-classes").toAbsolutePath().toString();
    try (Stream<Path> libraries = Files.list(target.resolve("lib"))) {
      assertPrintsExpectedOutput(
          Stream.concat(
                  Stream.of(
                      VECTOR_API,
                      "-cp",
                      testClasses,
                      ChildClassLoaderRunner.class.getName(),
                      MAIN,
                      "host.jar"),
                  libraries.map(Path::toString))
              .toArray(String[]::new));
    }
  }

  @Test
  void hasNoTransitiveTestOrCommandLineDependencies() {
    assertThat(target.resolve("lib").toFile().list())
        .anyMatch(jar -> jar.startsWith("framework-api"))
        .noneMatch(jar -> jar.matches("(junit|assertj|picocli|jcuda).*"));
  }
}
