package org.ulmus.simd;

import org.ulmus.compute.Device;
import org.ulmus.input.Options;
import org.ulmus.spi.Availability;
import org.ulmus.spi.ComputeBackend;

/**
 * The backend {@code simd}. It uses the Vector API kernels once they are compiled, and scalar
 * kernels until then or if the module is absent. Setting the option {@code kernels} to {@code
 * plain} or {@code vector} forces one implementation.
 */
public final class SimdBackend implements ComputeBackend {
  private final TieredKernels tieredKernels = new TieredKernels();

  @Override
  public String name() {
    return "simd";
  }

  @Override
  public int priority() {
    return 100;
  }

  @Override
  public Availability probe() {
    if (!hasFusedMultiplyAdd()) {
      return new Availability.Unavailable(
          "This processor has no fused multiply-add instruction.",
          "In a virtual machine, pass the host's CPU features through.");
    }
    return new Availability.Ready(
        VectorApiLoader.isAvailable() ? "" : VectorApiLoader.MISSING_MODULE_MESSAGE);
  }

  @Override
  public Device open(Options options) {
    WorkerPool workers =
        new WorkerPool(
            options.count(
                "threads", Runtime.getRuntime().availableProcessors(), Integer.MAX_VALUE));
    return switch (options.choice("kernels", "auto", "plain", "vector")) {
      case "plain" -> new SimdDevice(new ScalarKernels(), workers);
      case "vector" -> new SimdDevice(VectorApiLoader.loadKernels(), workers);
      default -> {
        if (tieredKernels.needsWarmUp()) {
          workers.startBackgroundThread("ulmus-warmup", tieredKernels::runWarmUp);
        }
        yield new SimdDevice(tieredKernels, workers);
      }
    };
  }

  /**
   * Detects the FMA instruction by timing {@link Math#fma}, which otherwise uses BigDecimal and
   * takes microseconds. Reading the JVM flag would take longer than solving a small problem.
   */
  private static boolean hasFusedMultiplyAdd() {
    double value = Math.E;
    for (int attempt = 0; attempt < 200; attempt++) {
      long start = System.nanoTime();
      for (int i = 0; i < 16; i++) {
        value = Math.fma(value, 0.123456789, Math.PI);
      }
      if (System.nanoTime() - start < 16 * 150 && value > 0) {
        return true;
      }
    }
    return false;
  }
}
