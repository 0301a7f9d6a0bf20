package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher under termination signals, a full disk and other charsets. */
@Timeout(60)
@DisabledOnOs(OS.WINDOWS)
class EnvironmentIT {
  @TempDir Path tempDirectory;
  @TempDir Path scratchDirectory;

  /** Creates the class archive before any test sets a file size limit. */
  @BeforeAll
  static void createClassArchive(@TempDir Path scratchDirectory) throws Exception {
    assertThat(
            CommandResult.runProcess(
                    CommandResult.createLauncherProcess(Reactor.DISTRIBUTION, "--version"),
                    scratchDirectory)
                .exitCode())
        .isZero();
  }

  @BeforeEach
  void copyInputs() throws IOException {
    Files.copy(Path.of("../examples/heat.yaml"), tempDirectory.resolve("heat.yaml"));
    Files.copy(
        Path.of("../framework-core/src/test/resources/format-1/network.ulm"),
        tempDirectory.resolve("m.ulm"));
  }

  /** Writes {@code script} to a file, so that this JVM's argument encoding does not alter it. */
  private ProcessBuilder createShellProcess(String script) throws IOException {
    Path file = Files.writeString(scratchDirectory.resolve("script"), script);
    ProcessBuilder process =
        new ProcessBuilder("bash", file.toString()).directory(tempDirectory.toFile());
    process.environment().put("ulmus", Reactor.DISTRIBUTION.resolve("bin/ulmus").toString());
    return CommandResult.setJavaHome(process);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          solve heat.yaml --set fit.hidden_dim=50 --save | old.ulm
          predict m.ulm --grid 20 --out                  | old.csv
          export m.ulm --out                             | old.onnx
          export m.ulm --out                             | old.vtu
          plot m.ulm --slice t=0 --out                   | old.png
          plot m.ulm --slice t=0 --out                   | old.svg
          """)
  void fullDiskIsReportedAndPreservesExistingFile(String command, String file) throws Exception {
    Files.writeString(tempDirectory.resolve(file), "existing");
    Map<Path, String> before = TestDirectories.readContents(tempDirectory);
    CommandResult result =
        CommandResult.runProcess(
            createShellProcess("ulimit -f 1; \"$ulmus\" %s %s".formatted(command, file)),
            scratchDirectory);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err())
        .containsPattern("error: old\\.\\w+: Cannot write the file: .*free space")
        .doesNotContain("Exception");
    assertThat(TestDirectories.readContents(tempDirectory)).isEqualTo(before);
  }

  @Test
  void standardOutputWriteErrorExitsWithCodeTwo() throws Exception {
    assumeTrue(Files.exists(Path.of("/dev/full")), "/dev/full does not exist.");
    CommandResult result =
        CommandResult.runProcess(
            createShellProcess("\"$ulmus\" predict m.ulm --grid 2 >/dev/full"), scratchDirectory);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("error: Standard output");
  }

  /**
   * Each command would write for seconds. It is signaled once {@code temporaryFileCount} temporary
   * files are non-empty.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          predict m.ulm --grid 700 --out old.csv    | 1 | false
          export m.ulm --frames 2000 --out old.pvd  | 3 | false
          export m.ulm --frames 2000 --out old.pvd  | 3 | true
          """)
  void terminationSignalPreservesExistingFiles(
      String command, int temporaryFileCount, boolean forcibly) throws Exception {
    for (String name : List.of("old.csv", "old.pvd", "old_0000.vtu")) {
      Files.writeString(tempDirectory.resolve(name), "existing");
    }
    Map<Path, String> before = TestDirectories.readContents(tempDirectory);
    Process process = createShellProcess("exec \"$ulmus\" " + command).start();
    try {
      while (process.isAlive()
          && listTemporaryFiles().filter(file -> file.length() > 0).count() < temporaryFileCount) {
        Thread.sleep(5);
      }
      if (forcibly) {
        process.toHandle().destroyForcibly();
      } else {
        process.toHandle().destroy();
      }
      assertThat(process.waitFor()).as("128 + signal number").isEqualTo(forcibly ? 137 : 143);
    } finally {
      process.destroyForcibly();
    }
    if (forcibly) {
      assertThat(listTemporaryFiles()).allMatch(File::delete);
    }
    assertThat(TestDirectories.readContents(tempDirectory)).isEqualTo(before);
  }

  private Stream<File> listTemporaryFiles() {
    return Arrays.stream(
        tempDirectory.toFile().listFiles((parent, name) -> name.endsWith(".part")));
  }

  @Test
  void nonAsciiNamesArePreservedUnderOtherCharsets() throws Exception {
    CommandResult result =
        CommandResult.runProcess(
            createShellProcess(
                """
                export LC_ALL=C ULMUS_JAVA_OPTS=-Dfile.encoding=ISO-8859-1
                printf 'ξ,θ\\n0.5,1\\n1,2\\n' >maß.csv
                echo '{domain: {ξ: [0, 1]}, unknowns: θ, parameters: {κ: 1}, data: maß.csv,
                  equations: θ_ξ = κ, conditions: θ = 0 on ξ = 0}' >wärme.yaml
                "$ulmus" solve wärme.yaml --save wärme.ulm --at maß.csv --eval 'Φ=κ*θ' \\
                  --out values.csv --plot picture.svg
                "$ulmus" export wärme.ulm --out grid.vtu
                "$ulmus" predict wärme.ulm --integrate λ
                rm maß.csv wärme.*
                """),
            scratchDirectory);
    assertThat(result.out()).as(result.err()).containsPattern("κ = (2\\.0000|1\\.9999)");
    assertThat(result.err()).contains("'λ' is not defined");
    assertThat(Files.readString(tempDirectory.resolve("values.csv"))).startsWith("ξ,θ,Φ\n");
    assertThat(
            TestDirectories.parseXml(tempDirectory.resolve("picture.svg"))
                .getDocumentElement()
                .getTextContent())
        .contains("ξ", "Φ");
    assertThat(Files.readString(tempDirectory.resolve("grid.vtu"))).contains("Name=\"θ\"");
  }
}
