package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ulmus.io.Json;

/** The assembled distribution, through its launcher. */
class LauncherIT {
  private static final String POISSON = Reactor.ROOT.resolve("examples/poisson.yaml").toString();

  @TempDir Path tempDirectory;

  private CommandResult runUlmus(String javaOptions, String... arguments) throws Exception {
    ProcessBuilder process = CommandResult.createLauncherProcess(Reactor.DISTRIBUTION, arguments);
    process.environment().put("ULMUS_JAVA_OPTS", javaOptions);
    return CommandResult.runProcess(process, tempDirectory);
  }

  @Test
  void solveUsesVectorApi() throws Exception {
    Json report = runUlmus("", "solve", POISSON, "--json", "--repeat", "20").parseJson();
    assertThat(report.get("status").asString()).isEqualTo("converged");
    assertThat(report.get("error").asDouble()).isLessThan(1e-10);
    assertThat(report.get("hardware").asString()).startsWith("Vector API");
  }

  @Test
  void loadsClassesFromClassArchive() throws Exception {
    assertThat(runUlmus("-Xlog:class+load:stderr", "--version").err().lines())
        .filteredOn(line -> line.contains(" org.ulmus.Ulmus "))
        .singleElement()
        .asString()
        .endsWith("shared objects file");
  }

  @Test
  void rejectsCudaWithoutDriver() throws Exception {
    assumeFalse(Files.exists(Path.of("/dev/nvidiactl")), "This machine has NVIDIA's driver.");
    assertThat(runUlmus("", "plugins").out()).containsPattern("unusable: .*(driver|Linux)");
    CommandResult rejected = runUlmus("", "solve", POISSON, "--set", "device=cuda");
    assertThat(rejected.exitCode()).isEqualTo(2);
    assertThat(rejected.err()).contains("'cuda' cannot run here").doesNotContain("\tat ");
  }

  @Test
  void smallSolveLoadsNoJCudaClasses() throws Exception {
    CommandResult result = runUlmus("-Xlog:class+load:stderr", "solve", POISSON, "--json");
    assertThat(result.parseJson().get("backend").asString()).isEqualTo("simd");
    assertThat(result.err()).contains("org.ulmus.cuda.CudaBackend ").doesNotContain(" jcuda.");
  }

  @Test
  void fiveMillionPointsFitInSmallHeap() throws Exception {
    Json report =
        runUlmus(
                "-Xmx256m",
                "solve",
                POISSON,
                "--json",
                "--set",
                "let.k=pi",
                "--set",
                "fit={hidden_dim: 130, points: 5000000, sampler: latin_hypercube}")
            .parseJson();
    assertThat(report.get("points").asInt()).isEqualTo(5_000_000);
    assertThat(report.get("error").asDouble()).isLessThan(1e-4);
  }

  @Test
  void rejectsSystemLargerThanHeapWithRequiredSize() throws Exception {
    List<String> names = IntStream.range(0, 60).mapToObj(i -> "u" + i).toList();
    Path file =
        Files.writeString(
            tempDirectory.resolve("many.yaml"),
            "{domain: {x: [0, 1], y: [0, 1], z: [0, 1]}, unknowns: %s, equations: %s, conditions: %s}"
                .formatted(
                    names,
                    names.stream().map(name -> "lap(" + name + ") = u0").toList(),
                    names.stream().map(name -> name + " = x on boundary").toList()));

    CommandResult result = runUlmus("-Xmx256m", "solve", file.toString());

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).containsPattern("needs about \\d+ MB, and Java may use \\d+ MB");
  }

  @Test
  void reportsMissingFusedMultiplyAdd() throws Exception {
    assertThat(runUlmus("-XX:-UseFMA", "plugins").out())
        .contains("unusable: This processor has no fused multiply-add");
  }

  @Test
  void terminatedTrainingSavesCheckpoint() throws Exception {
    String heat = Reactor.ROOT.resolve("examples/heat.yaml").toString();
    String model = tempDirectory.resolve("heat.ulm").toString();
    Process process =
        CommandResult.createLauncherProcess(
                Reactor.DISTRIBUTION,
                "train",
                heat,
                "--save",
                model,
                "--set",
                "train={optimizer: adam, steps: 1000000000}")
            .start();
    try (BufferedReader progress = process.errorReader()) {
      assertThat(progress.lines().filter(line -> line.contains("loss")).findFirst()).isPresent();
      process.toHandle().destroy();
      assertThat(progress.lines().toList()).anyMatch(line -> line.contains("--resume"));
    }
    process.waitFor();
    Json resumed =
        runUlmus("", "train", heat, "--json", "--resume", model, "--set", "train.steps=2")
            .parseJson();
    assertThat(resumed.get("rounds").asInt()).isGreaterThan(2);
  }
}
