package org.ulmus.simd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.expr.Expr;
import org.ulmus.input.Options;
import org.ulmus.spi.Availability;
import org.ulmus.testkit.BackendContract;

/**
 * The build runs this test in three JVMs: with the widest vectors, with AVX2, and without the
 * incubator module. The system property {@code kernels} names the expected kernels, so that a
 * fallback is detected.
 */
class SimdBackendTest extends BackendContract {
  private static final String EXPECTED_KERNELS = System.getProperty("kernels", "vector");

  @Override
  protected Device open() {
    return new SimdBackend()
        .open(
            EXPECTED_KERNELS.equals("vector")
                ? Options.of("kernels", EXPECTED_KERNELS)
                : Options.NONE);
  }

  @Test
  void usesExpectedKernels() {
    Availability availability = new SimdBackend().probe();
    try (Device device = open()) {
      if (EXPECTED_KERNELS.equals("plain")) {
        assertThat(device.describe()).startsWith("plain Java,");
        assertThat(((Availability.Ready) availability).remark())
            .contains("--add-modules jdk.incubator.vector");
      } else {
        assertThat(device.describe())
            .matches(
                "Vector API, "
                    + (Integer.getInteger("maxVectorBits", 512) == 256 ? "(128|256)" : "\\d+")
                    + "-bit.*");
        assertThat(availability).isEqualTo(new Availability.Ready(""));
      }
    }
  }

  @Test
  void resultsAreBitwiseEqualAcrossKernelsAndThreadCounts() {
    Expr x = Expr.variable("x");
    Expr w = Expr.variable("w");
    Expr z = x.times(w).times(30);
    Program program =
        Program.builder()
            .input(x, Extent.PER_ROW)
            .input(w, Extent.PER_COLUMN)
            .sum(z.tanh().times(z.cos()).plus(z.sigmoid()).plus(z.sin()), Extent.PER_ROW)
            .build();
    Function<Device, double[]> runProgram =
        device -> {
          try (device) {
            Matrix points = device.allocate(1001, 1);
            Matrix weights = device.allocate(1, 77);
            points.upload(new SplittableRandom(1).doubles(1001, -1, 1).toArray());
            weights.upload(new SplittableRandom(2).doubles(77, -1, 1).toArray());
            Matrix sums = device.allocate(1001, 1);
            device.compile(program).run(List.of(points, weights), List.of(sums));
            return sums.download();
          }
        };
    assertThat(runProgram.apply(open()))
        .isEqualTo(
            runProgram.apply(
                new SimdBackend().open(Options.of("kernels", "plain").with("threads", 1))));
  }

  @Test
  @Timeout(60)
  void switchesToVectorKernelsAfterWarmUp() throws InterruptedException {
    assertThat(new TieredKernels().describe()).startsWith("plain Java");
    try (Device device = new SimdBackend().open(Options.NONE)) {
      while (device.describe().contains("warms up")) {
        Thread.sleep(10);
      }
      assertThat(device.describe())
          .startsWith(EXPECTED_KERNELS.equals("plain") ? "plain Java" : "Vector API");
    }
  }

  @Test
  void closeTerminatesAllThreads() {
    try (Device device = new SimdBackend().open(Options.NONE)) {
      device.syrk(1, device.allocate(500, 200), device.allocate(200, 200));
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("ulmus-"));
  }
}
