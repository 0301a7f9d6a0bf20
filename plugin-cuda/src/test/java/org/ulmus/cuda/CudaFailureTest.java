package org.ulmus.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.Ulmus;
import org.ulmus.compute.DeviceException;
import org.ulmus.fit.FitSettings;
import org.ulmus.input.InputException;

/**
 * Each case runs in a separate JVM on the mock CUDA libraries, because availability is probed once
 * per JVM.
 */
class CudaFailureTest {
  @TempDir static Path directory;

  @BeforeAll
  static void buildMockLibraries() throws Exception {
    CudaTestEnvironment.requireMockLibraries(directory.resolve("12"), 12);
    CudaTestEnvironment.requireMockLibraries(directory.resolve("13"), 13);
  }

  /** Solves on the GPU, and prints the status or the error message. */
  public static void main(String[] arguments) {
    try (Ulmus ulmus = Ulmus.open()) {
      FitSettings settings =
          FitSettings.defaults()
              .with("hidden_dim", 60)
              .with("points", 20_000)
              .with("solver", arguments[0])
              .device("cuda");
      try {
        System.out.println(
            ulmus
                .solve(PipelinesTest.createHeatBuilder().equation("u_t = u_xx").build(), settings)
                .report()
                .status());
      } catch (DeviceException e) {
        System.out.println(e.getMessage());
        System.out.println(
            ((CudaDevice) ulmus.device(settings.placement(), 0).device())
                    .memoryPool.getActiveBlockCount()
                + " blocks left");
      }
    } catch (InputException e) {
      System.out.println(e.getMessage());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12 | MOCK_GPU_COUNT=0           | qr    | finds no GPU. Check nvidia-smi
          12 | MOCK_VERSION=11080         | qr    | supports CUDA 11.8, but 12 is needed. Install
          13 | MOCK_GPU_COUNT=1           | qr    | libcublas.so.12 was not found. Put .*make-shims.sh
          12 | MOCK_CAPABILITY=35         | qr    | 3.5, is too old
          12 | MOCK_CAPABILITY=199        | qr    | FITTED
          12 | MOCK_BYTES=3000000         | qr    | FITTED
          12 | MOCK_BYTES=20000           | qr    | ran out of memory.*device: cpu.\\s+0 blocks left
          12 | MOCK_FAIL=cuLaunchKernel   | qr    | CUDA_ERROR_LAUNCH_FAILED.*\\s+0 blocks left
          12 | MOCK_FAIL=cusolverDnDgeqrf | rrqr  | invalid argument 4.*\\s+0 blocks left
          12 | MOCK_FAIL=cublasDsyrk_v2   | ridge | CUBLAS_STATUS_EXECUTION_FAILED.*\\s+0 blocks left
          """)
  void reportsResultOrFailureReason(
      String version, String setting, String solver, String expectedPattern) throws Exception {
    ProcessBuilder process = createJvmProcess(solver, directory.resolve(version).toString());
    process.environment().put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    assertThat(CudaTestEnvironment.runProcess(process)).containsPattern(expectedPattern);
  }

  @Test
  void runsOnCuda13ThroughTheShims() throws Exception {
    CudaTestEnvironment.runProcess(
        new ProcessBuilder(
            "bash",
            "../distribution/src/main/bin/make-shims.sh",
            directory + "/13",
            directory + "/shims"));
    assertThat(
            CudaTestEnvironment.runProcess(
                createJvmProcess("qr", directory + "/shims:" + directory + "/13")))
        .contains("FITTED");
  }

  @Test
  void ignoresCorruptLibraryAndLeavesNoTemporaryFiles(@TempDir Path temporaryDirectory)
      throws Exception {
    Path corruptLibrary =
        Files.writeString(
            temporaryDirectory.resolve("libJCudaDriver-12.6.0-linux-x86_64.so"), "truncated");
    ProcessBuilder process = createJvmProcess("qr", directory + "/12");
    process.command().add(1, "-Djava.io.tmpdir=" + temporaryDirectory);
    assertThat(CudaTestEnvironment.runProcess(process)).contains("FITTED");
    assertThat(temporaryDirectory.toFile().listFiles()).containsExactly(corruptLibrary.toFile());
  }

  private static ProcessBuilder createJvmProcess(String solver, String libraryPath) {
    ProcessBuilder process =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            CudaFailureTest.class.getName(),
            solver);
    process.environment().put("LD_LIBRARY_PATH", libraryPath);
    return process;
  }
}
