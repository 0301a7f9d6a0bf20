package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ulmus.io.Version;

/** The release archive, unpacked under a path with spaces, quotes and parentheses. */
class ArchiveIT {
  private static final String NAME = "ulmus-" + Version.NUMBER;

  @TempDir static Path tempDirectory;

  private static Path home;

  @BeforeAll
  static void unpackArchive() throws Exception {
    Path parentDirectory = Files.createDirectory(tempDirectory.resolve("Ann's tools (new)"));
    String archive = Path.of("target", NAME + ".tar.gz").toAbsolutePath().toString();
    assertThat(runCommand(parentDirectory, "tar", "-xzf", archive).exitCode()).isZero();
    home = parentDirectory.resolve(NAME);
    // Simulates a future timestamp: ZIP stores local times, without the time zone.
    Files.setLastModifiedTime(
        home.resolve("startup/jvm.options"),
        FileTime.from(Instant.now().plus(Duration.ofHours(9))));
    assertSolves(runCommand(home, "bin/ulmus", "solve", "examples/poisson.yaml", "--json"));
  }

  private static CommandResult runCommand(Path directory, String... command) throws Exception {
    ProcessBuilder process = new ProcessBuilder(command).directory(directory.toFile());
    process.environment().remove("ULMUS_CACHE");
    return CommandResult.runProcess(process, tempDirectory);
  }

  private static void assertSolves(CommandResult result) throws IOException {
    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(result.parseJson().get("error").asDouble()).isLessThan(1e-10);
    assertThat(result.parseJson().get("backend").asString()).isEqualTo("simd");
  }

  private static void assertLauncherSolves(Path launcher) throws Exception {
    CommandResult result =
        runCommand(home, launcher.toString(), "solve", "examples/poisson.yaml", "--json");
    assertSolves(result);
    assertThat(result.err()).doesNotContain("Preparing a class archive");
  }

  @Test
  void solvesThroughRelativeSymlinksToLauncher() throws Exception {
    Path links = Files.createDirectory(tempDirectory.resolve("some links"));
    Files.createSymbolicLink(links.resolve("inner"), links.relativize(home.resolve("bin/ulmus")));
    assertLauncherSolves(Files.createSymbolicLink(links.resolve("outer"), Path.of("inner")));
  }

  @Test
  void solvesThroughSymlinkToHomeDirectory() throws Exception {
    assertLauncherSolves(
        Files.createSymbolicLink(tempDirectory.resolve("current"), home).resolve("bin/ulmus"));
  }

  @Test
  void solvesThroughSymlinkToBinDirectory() throws Exception {
    assertLauncherSolves(
        Files.createSymbolicLink(tempDirectory.resolve("bin"), home.resolve("bin"))
            .resolve("ulmus"));
  }

  @Test
  void zipAndTarContainSameFilesAndNoBuildOutput() throws IOException {
    try (ZipFile zip = new ZipFile("target/" + NAME + ".zip");
        Stream<Path> unpacked = Files.walk(home)) {
      assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
          .containsExactlyInAnyOrderElementsOf(
              unpacked
                  .filter(
                      file -> Files.isRegularFile(file) && !file.startsWith(home.resolve("cache")))
                  .map(file -> home.getParent().relativize(file).toString())
                  .toList())
          .contains(NAME + "/examples/extension/pom.xml", NAME + "/examples/host/pom.xml")
          .noneMatch(name -> name.contains("/target/") || name.endsWith(".class"));
    }
  }

  /** cmd.exe is unavailable, so this checks the syntax and runs the Java command through bash. */
  @Test
  void batchFileIsWellFormedAndItsJavaCommandSolves() throws Exception {
    String batch = Files.readString(home.resolve("bin/ulmus.bat"));
    assertThat(batch).matches("([ -~]*\r\n)+");
    List<String> lines = batch.lines().toList();
    assertThat(
            Pattern.compile("goto (\\w+)")
                .matcher(batch)
                .results()
                .map(match -> ":" + match.group(1)))
        .isNotEmpty()
        .isSubsetOf(lines);
    String command =
        lines.stream()
            .filter(line -> line.contains(Main.class.getName()))
            .findFirst()
            .orElseThrow()
            .replace('\\', '/')
            .replace(";", File.pathSeparator)
            .replace("%ULMUS_JAVA%", "$JAVA_HOME/bin/java")
            .replace("%ULMUS_HOME%", "$PWD")
            .replace("%ULMUS_JAVA_OPTS%", "")
            .replace("%*", "solve examples/poisson.yaml --json");
    assertSolves(runCommand(home, "bash", "-c", command));
  }
}
