package org.ulmus.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Provides CUDA for the tests: a GPU if one is present, and otherwise the mock libraries. */
final class CudaTestEnvironment {
  /** The build puts this directory first on the library path. */
  private static final Path MOCK_DIRECTORY =
      Path.of("target", "test-classes", "stand-in").toAbsolutePath();

  private static boolean built;

  private CudaTestEnvironment() {}

  static void requireCuda() throws IOException, InterruptedException {
    if (!(Files.exists(Path.of("/dev/nvidiactl"))
        || Files.exists(Path.of("/dev/dxg"))
        || Boolean.getBoolean("ulmus.cudaIsInstalled"))) {
      requireMockLibraries();
    }
  }

  static void requireMockLibraries(Path directory, int version)
      throws IOException, InterruptedException {
    boolean hasNvrtc = System.getenv("ULMUS_NVRTC") != null;
    String reason =
        "Skipping CUDA tests: the mock CUDA libraries require g++, and ULMUS_NVRTC set to the path"
            + " of libnvrtc.so. See docs/gpu.md.";
    if (!hasNvrtc) {
      System.err.println(reason);
    }
    assumeTrue(hasNvrtc, reason);
    runProcess(
        new ProcessBuilder(
            "bash",
            MOCK_DIRECTORY.resolve("build.sh").toString(),
            directory.toString(),
            "" + version));
  }

  private static synchronized void requireMockLibraries() throws IOException, InterruptedException {
    if (!built) {
      requireMockLibraries(MOCK_DIRECTORY, 12);
      built = true;
    }
  }

  /** Runs a process, asserts that its exit status is 0, and returns its combined output. */
  static String runProcess(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
