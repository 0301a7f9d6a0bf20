package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both launchers, with a minimal PATH and stub Java executables of given versions. */
class JavaCheckIT {
  private static final Path PACKAGED_LAUNCHER = Reactor.DISTRIBUTION.resolve("bin/ulmus");

  @TempDir Path tempDirectory;

  private Path pathDirectory;
  private Path sourceLauncher;

  @BeforeEach
  void createPathWithoutJavaAndUnbuiltClone() throws IOException {
    pathDirectory = Files.createDirectory(tempDirectory.resolve("tools"));
    for (String tool : List.of("bash", "readlink", "mkdir", "mktemp", "mv", "rm", "touch")) {
      Files.createSymbolicLink(
          pathDirectory.resolve(tool),
          Stream.of(System.getenv("PATH").split(File.pathSeparator))
              .map(directory -> Path.of(directory, tool))
              .filter(Files::isExecutable)
              .findFirst()
              .orElseThrow());
    }
    Path clone = Files.createDirectory(tempDirectory.resolve("a clone"));
    Path script = Path.of("distribution/src/main/bin/find-java.sh");
    Files.createDirectories(clone.resolve(script).getParent());
    Files.copy(Reactor.ROOT.resolve(script), clone.resolve(script));
    sourceLauncher = Files.copy(Reactor.ROOT.resolve("ulmus"), clone.resolve("ulmus"));
  }

  /** JUnit warns of each symlink whose target is outside the temporary directory. */
  @AfterEach
  void deleteSymlinks() throws IOException {
    try (Stream<Path> links = Files.list(pathDirectory)) {
      for (Path link : links.toList()) {
        Files.delete(link);
      }
    }
  }

  /**
   * Creates a Java home whose executable prints {@code version} and logs each invocation to a file.
   */
  private Path createStubJavaHome(String version, boolean withReleaseFile) throws IOException {
    Path home = tempDirectory.resolve("java " + version);
    Path java = Files.createDirectories(home.resolve("bin")).resolve("java");
    Files.writeString(
        java,
        """
        #!/bin/sh
        echo started >>'%s'
        echo 'openjdk version "%s" 2021-04-20' >&2
        """
            .formatted(tempDirectory.resolve("starts"), version));
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Files.setLastModifiedTime(java, FileTime.fromMillis(0));
    if (withReleaseFile) {
      Files.writeString(
          home.resolve("release"), "OS_VERSION=\"2.6\"\nJAVA_VERSION=\"" + version + "\"\n");
    }
    return home;
  }

  private CommandResult runLauncher(Path launcher, Object javaHome) throws Exception {
    return CommandResult.runProcess(
        new ProcessBuilder(
            "env",
            "PATH=" + pathDirectory,
            "JAVA_HOME=" + javaHome,
            "ULMUS_CACHE=" + tempDirectory.resolve("cache"),
            launcher.toString(),
            "--version"),
        tempDirectory);
  }

  private static void assertRejected(CommandResult result, String... expectedPhrases) {
    assertThat(result.exitCode()).as(result.err()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1).startsWith("error: ").contains(expectedPhrases);
  }

  @Test
  void reportsMissingJava() throws Exception {
    for (Path launcher : List.of(PACKAGED_LAUNCHER, sourceLauncher)) {
      assertRejected(runLauncher(launcher, ""), "Java 25 or later", "Install it");
      assertRejected(runLauncher(launcher, tempDirectory.resolve("gone")), "JAVA_HOME is", "gone");
    }
  }

  @ParameterizedTest
  @CsvSource({"1.8.0_292, 8, true", "1.8.0_292, 8, false", "17.0.2, 17, true", "24, 24, false"})
  void rejectsOldJavaVersion(String version, int major, boolean withReleaseFile) throws Exception {
    Path home = createStubJavaHome(version, withReleaseFile);
    for (Path launcher : List.of(PACKAGED_LAUNCHER, sourceLauncher)) {
      assertRejected(runLauncher(launcher, home), "Java 25 or later", "is Java " + major + ".");
    }
  }

  @Test
  void detectsSymlinkRetargetedToOldJava() throws Exception {
    Path link = pathDirectory.resolve("java");
    Files.createSymbolicLink(link, createStubJavaHome("25-ea", true).resolve("bin/java"));
    assertThat(runLauncher(PACKAGED_LAUNCHER, "").exitCode()).isZero();
    Files.delete(link);
    Files.createSymbolicLink(link, createStubJavaHome("11.0.2", true).resolve("bin/java"));
    assertRejected(runLauncher(PACKAGED_LAUNCHER, ""), "is Java 11.");
  }

  @Test
  void cachedLaunchStartsOnlyOneJavaProcess() throws Exception {
    Path home = createStubJavaHome("25.0.1", false);
    assertThat(runLauncher(PACKAGED_LAUNCHER, home).exitCode()).isZero();
    Files.delete(tempDirectory.resolve("starts"));
    for (String tool : List.of("readlink", "mkdir", "mktemp", "mv", "rm", "touch")) {
      Files.delete(pathDirectory.resolve(tool));
    }
    assertThat(runLauncher(PACKAGED_LAUNCHER, home).err())
        .hasLineCount(1)
        .startsWith("openjdk version");
    assertThat(tempDirectory.resolve("starts")).content().hasLineCount(1);
  }

  @Test
  void buildRequiresJdkAndMaven() throws Exception {
    assertRejected(runLauncher(sourceLauncher, createStubJavaHome("25", true)), "needs a JDK");
    assertRejected(runLauncher(sourceLauncher, System.getProperty("java.home")), "needs Maven");
  }
}
